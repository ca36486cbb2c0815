"""The clamped SwiGLU of DeepSeek V4's shared experts gained a scale and a bias, and no longer calls SiLU.

Where those change nothing, it takes five kernels in place of two, and rounds its result once more.
"""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Shim, Wrap

FORWARD = "vllm.model_executor.layers.activation:SiluAndMulWithClamp.forward_native"


def is_plain_swiglu(layer: Any, x: Any) -> bool:
    return bool(layer.alpha == 1 and layer.beta == 0)


def with_silu(forward: Callable[..., Any], layer: Any, x: Any) -> Any:
    import torch

    limit, (gate, up) = layer.swiglu_limit, x.chunk(2, -1)
    gate, up = torch.clamp(gate, max=limit), torch.clamp(up, min=-limit, max=limit)
    return torch.nn.functional.silu(gate) * up


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    when=[Has(FORWARD, "self.alpha")],
    actions=[Wrap(FORWARD, around=with_silu, only_if=is_plain_swiglu)],
)
