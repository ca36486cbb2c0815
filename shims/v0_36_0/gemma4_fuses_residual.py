"""Gemma 4 leaves the sum after its attention to the norm that follows.

The plugin's norm then takes another kernel, which does both and may round differently.
"""

from functools import partial
from typing import Any

from ascend_compat import Has, Shim, Wrap

MODELS = "vllm.model_executor.models"
LAYERS = (f"{MODELS}.gemma4:Gemma4DecoderLayer", f"{MODELS}.gemma4_mtp:Gemma4MTPDecoderLayer")


def add_then_normalise(normalise: Any, hidden_states: Any, residual: Any) -> tuple[Any, Any]:
    total = hidden_states + residual
    return normalise(total), total


def keep_the_sum_apart(result: None, layer: Any, *args: Any, **kwargs: Any) -> None:
    norm = layer.pre_feedforward_layernorm
    norm._forward_method = partial(add_then_normalise, norm._forward_method)


SHIM = Shim(
    since="0.36.0",
    plugins_from="0.35.0rc1",
    when=[
        Has(f"{layer}.forward", "hidden_states, residual = self.pre_feedforward_layernorm")
        for layer in LAYERS
    ],
    actions=[Wrap(f"{layer}.__init__", after=keep_the_sum_apart) for layer in LAYERS],
)
