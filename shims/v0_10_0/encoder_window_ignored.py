"""The plugin's bidirectional attention ignores a sliding window, so ModernBERT embeds a long text wrongly.

The operator that it calls can keep to a band around each token. Texts that fit in the window keep the
plugin's call.
"""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

IMPL = "vllm_ascend.attention.attention_v1:AscendAttentionBackendImpl"
ATTEND = f"{IMPL}._forward_encoder_attention"
BAND = 4


def keep_window(
    result: None,
    self: Any,
    num_heads: int,
    head_size: int,
    scale: float,
    num_kv_heads: int,
    alibi_slopes: Any,
    sliding_window: int | None,
    *args: Any,
    **kwargs: Any,
) -> None:
    self.encoder_window = sliding_window  # other shims narrow `self.sliding_window`


@cache
def band_mask(device: Any) -> Any:
    """In band mode the operator wants this fixed triangle, whatever the lengths."""
    import torch

    return torch.ones(2048, 2048, dtype=torch.bool, device=device).triu(1)


def attend_in_band(
    attend: Callable[..., Any], self: Any, query: Any, key: Any, value: Any, batch: Any, output: Any
) -> Any:
    ends, window = batch.actual_seq_lengths_q, self.encoder_window
    if not window or all(end - start <= window for start, end in pairwise([0, *ends])):
        return attend(self, query, key, value, batch, output)

    import torch_npu

    if len(query) > ends[-1]:
        ends = [*ends, 0]  # tells the operator that the rest is padding
    return torch_npu.npu_fusion_attention(
        query,
        key,
        value,
        head_num=self.num_heads,
        input_layout="TND",
        scale=self.scale,
        atten_mask=band_mask(query.device),
        sparse_mode=BAND,
        pre_tockens=window - 1,
        next_tockens=window - 1,
        actual_seq_qlen=ends,
        actual_seq_kvlen=ends,
    )[0]


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.20.2rc1",  # for earlier releases, see window-ignored-in-prefill
    when=[Has(ATTEND, "npu_fusion_attention"), Lacks(ATTEND, "sparse_mode="), Lacks(ATTEND, "window")],
    actions=[Wrap(f"{IMPL}.__init__", after=keep_window), Wrap(ATTEND, around=attend_in_band)],
)
