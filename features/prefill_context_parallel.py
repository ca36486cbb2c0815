"""The tokens of one prompt, split between ranks for its prefill."""

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.probes import Has

FEATURE = Feature(
    flag="--prefill-context-parallel-size",
    in_use=lambda config: getattr(config.parallel_config, "prefill_context_parallel_size", 1) > 1,
    code=r"pcp",
    model="moe",
    engine={"prefill_context_parallel_size": 2, "enforce_eager": True},
    where={Has("vllm_ascend.worker.v2.pcp_manager"): {"VLLM_USE_V2_MODEL_RUNNER": "1"}},
    evidence=[r"vllm_ascend\.worker\..*pcp_(utils|manager):"],
    rounding="router",
)
