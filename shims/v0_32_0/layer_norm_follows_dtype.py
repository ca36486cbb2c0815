"""LayerNorm's weights now take the model's dtype unless told otherwise. They used to be float32."""

from typing import Any

from ascend_compat import Has, Shim, Wrap


def in_float32(layer_norm: Any, *args: Any, **kwargs: Any) -> Any:
    import torch

    return layer_norm(*args, dtype=torch.float32, **kwargs)


SHIM = Shim(
    since="0.32.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.model_executor.layers.layernorm:LayerNorm.__init__", "elementwise_affine")],
    actions=[Wrap("vllm_ascend.models.glm5next.attention:LayerNorm", around=in_float32)],
)
