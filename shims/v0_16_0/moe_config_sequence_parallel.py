"""FusedMoEParallelConfig requires is_sequence_parallel. Code that does not know the field does not use it."""

from ascend_compat import Adapt, Has, Shim

CONFIG = "vllm.model_executor.layers.fused_moe.config:FusedMoEParallelConfig"

SHIM = Shim(
    since="0.16.0",
    until="0.17.0",
    adapted_in="0.15.0rc1",
    upstream_pr=32567,
    when=[Has(f"{CONFIG}.is_sequence_parallel", "is_sequence_parallel: bool")],
    actions=[Adapt(f"{CONFIG}.__init__", default={"is_sequence_parallel": False})],
)
