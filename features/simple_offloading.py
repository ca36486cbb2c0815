"""The same as `offloading`, through vLLM's other connector, for which the plugin copies on a thread."""

from __future__ import annotations

from typing import Any

from ascend_compat.declare.connectors import connector_kinds
from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Output, Trial


def run(trial: Trial) -> list[Output]:
    from ascend_compat.verify.inside import transfers

    copier = transfers.connector().worker_handler._backend
    launch = copier.launch_copy

    def launch_and_wait(*blocks: Any, events_list: list[Any], **options: Any) -> None:
        before = len(events_list)
        launch(*blocks, events_list=events_list, **options)
        transfers.wait_until(lambda: len(events_list) > before, "the end of a copy")

    copier.launch_copy = launch_and_wait
    return transfers.save_and_load(trial)


FEATURE = Feature(
    flag="VLLM_USE_SIMPLE_KV_OFFLOAD, or the connector SimpleCPUOffloadConnector",
    in_use=lambda config: "simple-offloading" in connector_kinds(config),
    code=r"(distributed/kv_transfer/kv_pool/)?(simple_(kv|cpu)_offload|kv_offload/simple)/",
    engine={"kv_offloading_size": 1 / 128},
    variables={"VLLM_USE_SIMPLE_KV_OFFLOAD": "1"},
    run=run,
    evidence=[r"vllm_ascend\..*copy_backend:launch_copy"],
)
