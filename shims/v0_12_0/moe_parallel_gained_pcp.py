"""FusedMoEParallelConfig.make wants the size of prefill context parallelism, which the plugin lacks."""

from ascend_compat import Adapt, Has, Shim

_MAKE = "vllm.model_executor.layers.fused_moe.config:FusedMoEParallelConfig.make"

SHIM = Shim(
    since="0.12.0",
    adapted_in="0.12.0rc1",
    upstream_pr=28718,
    when=[Has(_MAKE, "pcp_size_")],
    actions=[Adapt(_MAKE, default={"pcp_size_": 1})],
)
