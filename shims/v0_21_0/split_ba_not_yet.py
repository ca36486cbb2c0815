"""The plugin's branch for vLLM main calls the gated delta net's `split_ba`, which came after 0.21.0."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply

LAYER = "vllm.model_executor.layers.mamba.gdn_linear_attn"


def halves(self: Any, ba: Any) -> Any:
    return ba.chunk(2, dim=-1)


SHIM = Shim(
    since="0.21.0",
    until="0.22.0",
    plugins_from="0.20.2rc1",
    adapted_in="0.21.0rc1",
    upstream_pr=36329,
    when=[Has(f"{LAYER}:gdn_attention_core", "fast_kernel"), Lacks(LAYER, "def split_ba")],
    # Not a gate: the same module needs its new branch for `fast_kernel`.
    actions=[Supply(f"{LAYER}:GatedDeltaNetAttention.split_ba", halves)],
)
