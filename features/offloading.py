"""A prompt's first block is kept in the host's memory, and comes back in place of being computed."""

from __future__ import annotations

from ascend_compat.declare.connectors import connector_kinds
from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Output, Trial


def run(trial: Trial) -> list[Output]:
    from ascend_compat.verify.inside import transfers

    return transfers.save_and_load(trial)


FEATURE = Feature(
    flag="--kv-offloading-size, or the connector OffloadingConnector",
    in_use=lambda config: "offloading" in connector_kinds(config),
    code=r"(distributed/kv_transfer/kv_pool/)?kv_offload/(native/|npu|cpu_npu)",
    engine={"kv_offloading_size": 1 / 128},
    pack="host-memory",
    run=run,
    evidence=[r"vllm_ascend\..*cpu_npu:transfer_async"],
)
