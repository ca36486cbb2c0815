"""The flash-linear-attention kernels moved to vllm.third_party."""

from ascend_compat import Has, Lacks, Moved, Shim

OLD, NEW = "vllm.model_executor.layers.fla", "vllm.third_party.flash_linear_attention"

SHIM = Shim(
    since="0.26.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.25.1rc1",
    when=[Lacks(OLD), Has(f"{NEW}.ops")],
    actions=[Moved(OLD, to=NEW)],
)
