"""The base and the scaling of rotary embeddings were folded into one dict, rope_parameters."""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Shim, Wrap

_GET_ROPE = "vllm.model_executor.layers.rotary_embedding:get_rope"


def _folding(target: str, base: str) -> Wrap:
    def fold(function: Callable[..., Any], *args: Any, rope_scaling: Any = None, **kwargs: Any) -> Any:
        scaling = rope_scaling or {"rope_type": "default"}
        parameters = {**scaling, "rope_theta": kwargs.pop(base)}
        return function(*args, rope_parameters=parameters, **kwargs)

    return Wrap(target, around=fold, only_if=lambda *args, **kwargs: base in kwargs)


SHIM = Shim(
    since="0.12.0",
    until="0.13.0",
    adapted_in="0.12.0rc1",
    upstream_pr=28542,
    when=[Has(_GET_ROPE, "rope_parameters"), Has(_GET_ROPE, "rotary_dim: int")],
    actions=[
        _folding(_GET_ROPE, "base"),
        _folding("vllm.model_executor.models.qwen2:Qwen2Attention.__init__", "rope_theta"),
    ],
    covers=[f"{_GET_ROPE}.base"],
)
