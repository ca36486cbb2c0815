"""A prompt's first block goes to a pool that Mooncake keeps, and comes back in place of being computed."""

from __future__ import annotations

from importlib.resources import files

from ascend_compat.declare.connectors import connector_kinds
from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Output, Trial


def run(trial: Trial) -> list[Output]:
    from ascend_compat.verify.inside import transfers

    transfers.wait_for_threads_after("wait_for_save")
    return transfers.save_and_load(trial)


FEATURE = Feature(
    flag="the connector AscendStoreConnector, with Mooncake",
    in_use=lambda config: "pool" in connector_kinds(config),
    code=r"(kv_transfer/)?kv_pool/ascend_store/(?!layerwise|hisparse|shared_|backend/(mem|yuan|\w*layerwise))",
    model="qwen3-moe",
    engine={"kv_transfer_config": {"kv_connector": "AscendStoreConnector", "kv_role": "kv_both"}},
    variables={"MOONCAKE_CONFIG_PATH": str(files("ascend_compat") / "verify/inside/mooncake.json")},
    pack="libraries",
    run=run,
    evidence=[r"vllm_ascend\..*mooncake_backend:get"],
    rounding="router",
)
