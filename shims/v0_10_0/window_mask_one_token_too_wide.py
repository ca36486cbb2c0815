"""The plugin's causal attention sees one token more than a model's sliding window holds.

The operator's `pre_tokens` counts only the tokens before the current one. From 0.35.0rc1 the plugin subtracts
one for bidirectional and diffusion layers and in its flash attention, so those must keep the true size.
"""

from typing import Any

from ascend_compat import Has, Shim, Wrap

IMPL = "vllm_ascend.attention.attention_v1:AscendAttentionBackendImpl"


def narrow_band(band: tuple[Any, int, int, int], self: Any, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
    mask, sparse_mode, pre_tokens, next_tokens = band
    if self.sliding_window:
        pre_tokens = self.sliding_window - 1
    return mask, sparse_mode, pre_tokens, next_tokens


def narrow_with_sinks(result: None, self: Any, *args: Any, **kwargs: Any) -> None:
    """A layer with attention sinks, as in gpt-oss, passes the attribute straight to the operator."""
    from vllm_ascend.attention.attention_v1 import AscendAttentionBackendImpl

    calls_operator = type(self).forward_impl is AscendAttentionBackendImpl.forward_impl
    if self.sliding_window and self.sinks is not None and calls_operator:
        self.sliding_window -= 1


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.35.0rc1",
    when=[
        Has(f"{IMPL}._get_fia_mask_params", "pre_tokens = self.sliding_window or SWA_INT_MAX"),
        Has(f"{IMPL}.forward_fused_infer_attention", "pre_tokens=self.sliding_window if"),
    ],
    actions=[
        Wrap(f"{IMPL}._get_fia_mask_params", after=narrow_band),
        Wrap(f"{IMPL}.__init__", after=narrow_with_sinks),
    ],
)
