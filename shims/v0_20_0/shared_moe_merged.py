"""SharedFusedMoE was merged into FusedMoE, and the runner now scales, adds and reduces for the models.

A layer with shared experts still becomes the plugin's shared layer. vLLM's runner combines what the plugin's
layer computes, and reduces by the plugin's rule, which knows which of its collectives have reduced already.
"""

from typing import Any

from ascend_compat import Adapt, Has, Lacks, Model, Moved, Shim, Supply, Wrap

MOE = "vllm.model_executor.layers.fused_moe"
LAYER = f"{MOE}.layer:FusedMoE"
PLUGINS = "vllm_ascend.ops.fused_moe.fused_moe:AscendFusedMoE"
SHARED = "vllm_ascend.ops.fused_moe.fused_moe:AscendSharedFusedMoE"
FEATURE = "DeepSeek-V4, LongCat and latent MoE models"
NEW_KINDS = ("hash_indices_table", "routed_output_transform", "swiglu_limit", "zero_expert_type")


def _runner_class() -> type:
    import torch
    from vllm.config import get_current_vllm_config
    from vllm.model_executor.layers.fused_moe.runner.moe_runner import MoERunner

    class DefaultMoERunner(MoERunner):  # type: ignore[misc]
        def __init__(self, layer_name: str, *parts: Any) -> None:
            config, router, transform, gate, shared, method, _reduce_results, dbo = parts
            # The plugin replaces a runner that vLLM built, which alone was told the scale.
            layer = get_current_vllm_config().compilation_config.static_forward_context[layer_name]
            scale = layer.runner.routed_scaling_factor
            super().__init__(
                layer_name, config, router, transform, gate, shared, method, dbo, routed_scaling_factor=scale
            )

        def _forward_impl(self, layer: Any, states: Any, logits: Any, shared: Any, ids: Any = None) -> Any:
            if self.gate is not None:  # some models no longer apply it, whatever the layer tells them
                logits, _ = self.gate(states)
            return self.forward_dispatch(layer, states, logits, shared)

        def _maybe_reduce_final_output(self, states: Any, trunc_size: int) -> Any:
            config = self.moe_config
            if not config.is_sequence_parallel and (config.tp_size > 1 or config.ep_size > 1):
                states = torch.ops.vllm.maybe_all_reduce_tensor_model_parallel(states)
            return states[..., :trunc_size]

    return DefaultMoERunner


def _shared_class() -> type:
    from vllm.model_executor.layers.fused_moe.layer import FusedMoE

    class SharedFusedMoE(FusedMoE):  # type: ignore[misc]
        """The name under which the plugin registers its layer with shared experts; see `_choose_class`."""

    return SharedFusedMoE


def _choose_class(new: Any, cls: type, *args: Any, **kwargs: Any) -> Any:
    from vllm.model_executor.layers.fused_moe.shared_fused_moe import SharedFusedMoE

    shared = cls.__name__ == "FusedMoE" and kwargs.get("shared_experts") is not None
    return new(SharedFusedMoE if shared else cls, *args, **kwargs)


def _reduced_already(self: Any, states: Any) -> Any:
    return states


SHIM = Shim(
    since="0.20.0",
    until="0.24.0",
    plugins_from="0.19.1rc1",
    adapted_in="0.20.2rc1",
    upstream_pr=35782,
    when=[Lacks(f"{MOE}.shared_fused_moe"), Has(f"{LAYER}.__init__", "apply_routed_scale_to_output")],
    actions=[
        Moved(f"{MOE}.runner.default_moe_runner", to=[]),
        Moved(f"{MOE}.shared_fused_moe", to=[]),
        Supply(f"{MOE}.runner.default_moe_runner:DefaultMoERunner", build=_runner_class),
        Supply(f"{MOE}.shared_fused_moe:SharedFusedMoE", build=_shared_class),
        Wrap(f"{LAYER}.__new__", around=_choose_class),
        Supply(f"{LAYER}.reduce_results", False),
        Supply(f"{LAYER}._routed_input_transform", None),
        Adapt(f"{PLUGINS}.__init__", drop=dict.fromkeys(NEW_KINDS), feature=FEATURE),
        Wrap(f"{SHARED}.is_internal_router", around=lambda _, self: self.runner.is_internal_router()),
        # The plugin's MiniMax patch still reduces after the layer.
        Supply(f"{LAYER}.maybe_all_reduce_tensor_model_parallel", _reduced_already),
        Wrap(f"{PLUGINS}.maybe_all_reduce_tensor_model_parallel", around=lambda _, self, states: states),
    ],
    covers=[f"{MOE}.layer.FusedMoE.__init__.shared_experts", f"{MOE}.layer.FusedMoE.forward"],
    broken=[
        Model("DeepSeek V4", "DeepseekV4"),
        Model("LongCat", "Longcat"),
        "latent-moe",
    ],
)
