"""While it loads weights, vLLM reads the map of experts from one copy on the host, not from the card."""

from ascend_compat.declare.difference import Call, Difference

_MANAGER = "vllm.model_executor.layers.fused_moe.expert_map_manager"

DIFFERENCE = Difference(
    since="0.36.0",
    removed=[
        Call(
            f"{_MANAGER}:get_compressed_map_string",
            ["aten.ne", "aten.nonzero", "aten.index", "aten._local_scalar_dense"],
        ),
        Call(f"{_MANAGER}:map_global_to_local", ["aten._local_scalar_dense"]),
    ],
    added=[Call(f"{_MANAGER}:_calculate_expert_maps", ["aten._to_copy"])],
)
