"""Qwen2 is built from Qwen3's attention without its norms, and the plugin's `forward` always applies them."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

ATTENTION, PATCH = "vllm.model_executor.models.qwen3:Qwen3Attention", "vllm_ascend.patch.worker.patch_qwen3vl"


def without_norms(forward: Any, layer: Any, positions: Any, hidden_states: Any) -> Any:
    if layer.qk_norm:
        return forward(layer, positions, hidden_states)
    query, key, value = layer.qkv_proj(hidden_states)[0].split([layer.q_size, *[layer.kv_size] * 2], -1)
    return layer.o_proj(layer.attn(*layer.rotary_emb(positions, query, key), value))[0]


SHIM = Shim(
    since="0.35.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(f"{ATTENTION}.__init__", "qk_norm"), Lacks(PATCH, "qk_norm")],
    actions=[Wrap(f"{ATTENTION}.forward", around=without_norms, once_imported=PATCH)],
)
