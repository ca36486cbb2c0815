"""A layer's hook after loading takes no arguments, and the plugin's latent attention wraps the old one."""

from functools import partial
from typing import Any

from ascend_compat import (
    Adapt,
    Has,
    Shim,
    Wrap,
)


def bind_dtype(result: None, wrapper: Any, *args: Any, **kwargs: Any) -> None:
    layer = wrapper.mla_attn
    layer.process_weights_after_loading = partial(layer.process_weights_after_loading, layer.act_dtype)


SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.model_executor.model_loader.weight_utils:finalize_model_weights")],
    actions=[
        Adapt(
            "vllm.model_executor.layers.attention.mla_attention:MLAAttention.process_weights_after_loading",
            order=["act_dtype"],
            drop={"act_dtype": lambda dtype: True},
        ),
        Wrap("vllm_ascend.ops.mla:AscendMultiHeadLatentAttention.__init__", after=bind_dtype),
    ],
)
