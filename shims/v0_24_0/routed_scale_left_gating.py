"""The plugin's MoE layer for vLLM 0.23.0 gives the routed scale to the gating kernel. Its later one does not.

That one multiplies the experts' output, which costs each layer one more kernel and rounds differently.
"""

from typing import Any

from ascend_compat import Has, Shim, Wrap

OUTPUT_SCALING = "_maybe_apply_routed_scale_to_output"


def gating_scales_once(runner: Any) -> bool:
    """Without its kernel the plugin scales twice. On an A5, it normalises a softmax after scaling it."""
    import torch
    from vllm_ascend.ops.fused_moe.experts_selector import check_npu_moe_gating_top_k
    from vllm_ascend.utils import AscendDeviceType, get_ascend_device_type

    on_a5 = get_ascend_device_type() == AscendDeviceType.A5
    if on_a5 and runner.scoring_func == "softmax" and runner.renormalize:
        return False
    return bool(
        check_npu_moe_gating_top_k(
            hidden_states=torch.empty(0, runner.hidden_size, device="meta"),
            top_k=runner.top_k,
            renormalize=runner.renormalize,
            topk_group=runner.topk_group,
            num_expert_group=runner.num_expert_group,
            scoring_func=runner.scoring_func,
            custom_routing_function=runner.custom_routing_function,
        )
    )


def divides_shared_experts(runner: Any) -> bool:
    """It does so in float16, unless float16-routed-scale has given this runner its own method."""
    import torch

    in_float16 = runner.moe_config.in_dtype == torch.float16
    return in_float16 and runner.shared_experts is not None and OUTPUT_SCALING not in vars(runner)


def scale_in_gating(model: Any, *args: Any, **kwargs: Any) -> Any:
    from vllm_ascend.ops.fused_moe.fused_moe import AscendMoERunner

    # The subclass for a 310P is left out, since its unquantised experts ignore the gating's scale.
    for runner in [module for module in model.modules() if type(module) is AscendMoERunner]:
        if gating_scales_once(runner) and not divides_shared_experts(runner):
            runner._original_routed_scaling_factor *= runner.routed_scaling_factor
            runner.routed_scaling_factor = 1.0
            vars(runner).pop(OUTPUT_SCALING, None)
    return model


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=41184,
    when=[
        Has("vllm.model_executor.layers.fused_moe.routed_experts:RoutedExperts"),
        Has("vllm_ascend.ops.fused_moe.fused_moe_0_23_0", "_original_routed_scaling_factor"),
    ],
    actions=[Wrap("vllm.model_executor.model_loader.utils:initialize_model", after=scale_in_gating)],
)
