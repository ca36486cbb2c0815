"""FusedMoE was a layer class, and is now a function that assembles a MoERunner."""

from ascend_compat import Lacks, Shim

SHIM = Shim(
    since="0.24.0",
    adapted_in="0.23.0rc1",
    upstream_pr=41184,
    when=[
        Lacks("vllm.model_executor.layers.fused_moe.layer", "class FusedMoE("),
        Lacks("vllm_ascend.patch.platform.patch_fused_moe"),
    ],
    unsupported=(
        "vLLM 0.24.0 turned the class FusedMoE into a function, "
        "and every worker of this vllm-ascend starts by subclassing it"
    ),
)
