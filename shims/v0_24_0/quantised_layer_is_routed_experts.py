"""The layer that holds a MoE's weights is now RoutedExperts.

The plugin's compressed-tensors and fp8 configs look for the runner, and would leave the experts unquantised.
"""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

COMPRESSED = "vllm_ascend.quantization.compressed_tensors_config"


def or_routed_experts(found: bool, layer: Any) -> bool:
    from vllm.model_executor.layers.fused_moe import RoutedExperts

    return found or isinstance(layer, RoutedExperts)


def target_routed_experts(result: None, self: Any) -> None:
    """A checkpoint's `Linear` target stands for the experts too, and is matched by the name of the class."""
    if "FusedMoE" in self.target_scheme_map:
        self.target_scheme_map.setdefault("RoutedExperts", self.target_scheme_map["FusedMoE"])


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=41184,
    when=[
        Has("vllm.model_executor.layers.fused_moe.routed_experts:RoutedExperts"),
        Lacks(f"{COMPRESSED}:_is_fused_moe_layer", "RoutedExperts"),
    ],
    actions=[
        Wrap(f"{COMPRESSED}:_is_fused_moe_layer", after=or_routed_experts),
        Wrap("vllm_ascend.quantization.fp8_config:_is_fused_moe_layer", after=or_routed_experts),
        Wrap(
            f"{COMPRESSED}:AscendCompressedTensorsConfig._add_fused_moe_to_target_scheme_map",
            after=target_routed_experts,
        ),
    ],
)
