"""MoE execution moved from the layer into a runner, so the plugin's forward_impl is silently never called."""

from typing import Any

from ascend_compat import Adapt, Has, Lacks, Shim, Supply, Wrap

LAYERS = "vllm_ascend.ops.fused_moe.fused_moe"
FEATURE = "latent MoE models"


def _runner_class() -> type:
    from vllm.model_executor.layers.fused_moe.runner.default_moe_runner import DefaultMoERunner

    class LayerRunner(DefaultMoERunner):  # type: ignore[misc]
        """Pads and trims as vLLM's does, and leaves the experts and their reduction to the plugin's layer."""

        use_dp_chunking = False

        def __init__(self, layer: Any) -> None:
            super().__init__(
                layer,
                moe_config=layer.moe_config,
                router=layer.router,
                routed_input_transform=None,
                gate=layer.gate,
                shared_experts=layer.shared_experts,
                quant_method=layer.quant_method,
                reduce_results=layer.reduce_results,
                enable_dbo=layer.vllm_config.parallel_config.enable_dbo,
            )
            self.maybe_all_reduce_tensor_model_parallel = layer.maybe_all_reduce_tensor_model_parallel

        def forward_impl(self, layer: Any, hidden_states: Any, router_logits: Any, shared_input: Any) -> Any:
            return layer.forward_impl(hidden_states, router_logits)

    return LayerRunner


def _init_runner(self: Any) -> Any:
    from vllm_ascend.ops.fused_moe.fused_moe import LayerRunner

    return LayerRunner(self)


def _rebuild_runner(result: None, self: Any, *args: Any, **kwargs: Any) -> None:
    # vLLM built one before the plugin had chosen its quantisation method and set its shared experts.
    self.runner = self._init_runner()


SHIM = Shim(
    since="0.17.0",
    until="0.20.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.15.0rc1",
    upstream_pr=32344,
    when=[
        Has("vllm.model_executor.layers.fused_moe.layer:FusedMoE._init_runner"),
        Lacks(LAYERS, "_init_runner"),
    ],
    actions=[
        Supply(f"{LAYERS}:LayerRunner", build=_runner_class),
        Supply(f"{LAYERS}:AscendFusedMoE._init_runner", _init_runner),
        Wrap(f"{LAYERS}:AscendFusedMoE.__init__", after=_rebuild_runner),
        Wrap(f"{LAYERS}:AscendSharedFusedMoE.__init__", after=_rebuild_runner),
        Adapt(
            f"{LAYERS}:AscendSharedFusedMoE.__init__", drop={"routed_input_transform": None}, feature=FEATURE
        ),
    ],
    covers=[
        "vllm.model_executor.layers.fused_moe.layer.FusedMoE.forward_impl",
        "vllm.model_executor.layers.fused_moe.shared_fused_moe.SharedFusedMoE.forward_impl",
        # vLLM's runner would call these with arguments that the plugin's overrides do not take.
        "vllm.model_executor.layers.fused_moe.fused_moe_method_base.FusedMoEMethodBase.apply",
        "vllm.model_executor.layers.fused_moe.unquantized_fused_moe_method.UnquantizedFusedMoEMethod.apply",
    ],
    broken=["latent-moe"],
)
