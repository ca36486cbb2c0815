"""Expert weights moved from `experts` to `experts.routed_experts`, so xlite's adapters collect none."""

from ascend_compat import Adapt, Has, Lacks, Shim


def under_routed_experts(path: str | slice | None) -> str | slice | None:
    if isinstance(path, str):
        block, _, name = path.rpartition(".")
        if block.endswith(".experts"):
            return f"{block}.routed_experts.{name}"
    return path


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.25.1rc1",
    upstream_pr=41184,
    when=[
        Has("vllm.model_executor.layers.fused_moe.routed_experts:RoutedExperts"),
        Has("vllm_ascend.xlite.utils:get_layer_weights", "secondary_flattening"),
        Lacks("vllm_ascend.xlite.xlite", "experts.routed_experts"),
    ],
    # The paths are rewritten, since forwarding these names from the runner would stop the plugin from
    # registering parameters of the same names there, as it does for gpt-oss.
    actions=[
        Adapt(
            "vllm_ascend.xlite.utils:get_layer_weights",
            convert={"layer_attr": under_routed_experts, "secondary_flattening": under_routed_experts},
        )
    ],
    covers=["vllm.model_executor.layers.fused_moe.layer.FusedMoE.w13_weight"],
)
