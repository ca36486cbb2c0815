"""In float16, a MoE layer and the decoder layer around it disagree about the scale of the routed experts.

To avoid overflow, DeepSeek's decoder layer divides all its outputs by that scale, and vLLM's MoE runner
divides the shared experts' output to match. Until 0.35.0 the runner also does so in models that divide
nothing else, such as GLM-4. The plugin's runner for vLLM 0.23.0 has the opposite fault: it never divides.
"""

from functools import partial
from typing import Any

from ascend_compat import Shim, Wrap

MODELS = "vllm.model_executor.models"
NEVER_DIVIDE = [
    f"{MODELS}.bailing_moe_linear:BailingMoeV25",
    f"{MODELS}.glm4_moe:Glm4MoE",
    f"{MODELS}.laguna:LagunaMoE",
    f"{MODELS}.nemotron_h:NemotronHMoE",
    "vllm_ascend.models.minimax_m3.minimax_m3:MiniMaxM3MoE",
]
DIVIDING_LAYERS = [
    f"{MODELS}.AXK1:AXK1DecoderLayer",
    f"{MODELS}.deepseek_v2:DeepseekV2DecoderLayer",
    f"{MODELS}.openpangu:OpenPanguDecoderLayer",
]


def in_float16(block: Any) -> bool:
    import torch

    return hasattr(block, "experts") and block.experts.moe_config.in_dtype == torch.float16


def multiply(scale: float, shared_output: Any, fused_output: Any) -> tuple[Any, Any]:
    return shared_output, fused_output * scale


def never_divide(result: None, block: Any, *args: Any, **kwargs: Any) -> None:
    if in_float16(block):
        runner = block.experts
        runner._maybe_apply_routed_scale_to_output = partial(multiply, runner.routed_scaling_factor)


def divide_as_the_layer_does(result: None, layer: Any, *args: Any, **kwargs: Any) -> None:
    if not in_float16(layer.mlp):
        return
    experts = layer.mlp.experts
    if getattr(layer, "use_mha", False):  # these layers divide only with latent attention
        never_divide(None, layer.mlp)
    elif hasattr(experts, "runner") and experts._shared_experts is not None:
        # On vLLM 0.23.0 the plugin gives the scale to the router, and builds its runner without one.
        experts.runner.routed_scaling_factor = experts._original_routed_scaling_factor
        experts._original_routed_scaling_factor = 1.0


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.20.2rc1",
    adapted_in="0.35.0rc1",
    actions=[
        *(Wrap(f"{block}.__init__", after=never_divide) for block in NEVER_DIVIDE),
        *(Wrap(f"{layer}.__init__", after=divide_as_the_layer_does) for layer in DIVIDING_LAYERS),
    ],
)
