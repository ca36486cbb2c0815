"""FusedMoE became a function, and the plugin's layer for it does not log the map of experts at start-up."""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.24.0",
    upstream_pr=41184,
    removed=[
        Call(
            "vllm_ascend.ops.fused_moe.fused_moe:get_compressed_expert_map",
            ["aten.ne", "aten.nonzero", "aten.index", "aten._local_scalar_dense"],
        )
    ],
)
