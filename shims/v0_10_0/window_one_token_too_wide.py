"""The plugin's attention sees one token more than a model's sliding window holds.

A model's window includes the current token. The operator's `pre_tokens` counts only the tokens before it, and
the plugin passes the window's size unchanged. vLLM may already have freed the block of the extra token.
"""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

IMPL = "vllm_ascend.attention.attention_v1:AscendAttentionBackendImpl"


def count_earlier_tokens(result: None, self: Any, *args: Any, **kwargs: Any) -> None:
    """The plugin reads this attribute only for `pre_tokens`. The cache takes its size from vLLM's layer."""
    if self.sliding_window:
        self.sliding_window -= 1


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.15.0rc1",
    adapted_in="0.35.0rc1",  # which needs window-mask-one-token-too-wide instead
    when=[
        Has(IMPL, "pre_tokens=self.sliding_window if"),
        Lacks(IMPL, "self.sliding_window - 1"),
    ],
    actions=[Wrap(f"{IMPL}.__init__", after=count_earlier_tokens)],
)
