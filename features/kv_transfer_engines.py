"""A prefill node computes the prompts, and a decoding node reads their blocks from it through Mooncake."""

from __future__ import annotations

from typing import Any

from ascend_compat.declare.connectors import connector_kinds
from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import GREEDY, Output, Trial

_ONE_RANK = {"tp_size": 1, "dp_size": 1}
_CONNECTOR: dict[str, Any] = {
    "kv_connector": "MooncakeConnectorV1",
    "kv_connector_extra_config": {"prefill": _ONE_RANK, "decode": _ONE_RANK},
}


def run(trial: Trial) -> list[Output]:
    from ascend_compat.verify.inside import peer, prefill_node, transfers

    transfers.wait_for_threads_after("start_load_kv")
    # The trace keeps threads apart, so timing must not choose the thread for a read.
    transfers.connector().connector_worker.kv_recv_thread.executor._max_workers = 1
    producer = {**_CONNECTOR, "kv_role": "kv_producer", "kv_port": peer.free_port()}
    outputs = []
    with peer.peer_of(trial, kv_transfer_config=producer) as ask:
        # The last prompt starts like the first, so only the rest of it is read.
        for prompts in (trial.prompts[:-1], trial.prompts[-1:]):
            handed_over = zip(prompts, ask(prefill_node.prefill, prompts), strict=True)
            outputs += trial.generate(
                [
                    {"prompt": prompt, **GREEDY, "extra_args": {"kv_transfer_params": blocks}}
                    for prompt, blocks in handed_over
                ]
            )
        trial.require(ask(prefill_node.frees_blocks), "the prefill node did not free blocks that were read")
    # vLLM 0.24 and earlier drop the metric in a step without output, and 0.31 does not count these as cached.
    loaded = any(each["cached"] for each in outputs[:-1]) or trial.metric("vllm:external_prefix_cache_hits")
    trial.require(loaded, "nothing was read from the prefill node")
    return outputs


FEATURE = Feature(
    flag="the connector MooncakeConnectorV1",
    in_use=lambda config: "mooncake" in connector_kinds(config),
    code=r"(kv_transfer/(kv_p2p/|utils/)?)?mooncake_(connector|transfer_engine)|kv_transfer/utils/utils",
    model="moe",
    engine={"kv_transfer_config": {**_CONNECTOR, "kv_role": "kv_consumer"}},
    run=run,
    evidence=[r"vllm_ascend\..*mooncake_connector:add_request"],
    rounding="router",
)
