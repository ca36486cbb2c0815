"""A layer's KV cache is no longer kept in a list of one, where the plugin's bind_kv_cache still puts it.

MLA layers keep the list, since only the plugin reads their cache.
"""

from typing import Any

from ascend_compat import Has, Shim, Wrap

BIND = "vllm.v1.worker.utils:bind_kv_cache"
PATCH = "vllm_ascend.patch.worker.patch_qwen3_next_mtp"


def _unlist(result: None, kv_caches: dict[str, Any], layers: dict[str, Any], *args: Any) -> None:
    from vllm.model_executor.layers.attention import MLAAttention

    for name, cache in kv_caches.items():
        layers[name].kv_cache = [cache] if isinstance(layers[name], MLAAttention) else cache


def _list_placeholder(result: None, self: Any, *args: Any, **kwargs: Any) -> None:
    self.mla_attn.kv_cache = [self.mla_attn.kv_cache]


SHIM = Shim(
    since="0.19.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.19.1rc1",
    upstream_pr=37487,
    when=[
        Has("vllm.model_executor.layers.attention.attention", "self.kv_cache = torch.tensor([])"),
        Has(PATCH, "= [kv_cache]"),
    ],
    actions=[
        Wrap(BIND, after=_unlist, once_imported=PATCH),
        Wrap("vllm_ascend.ops.mla:AscendMultiHeadLatentAttention.__init__", after=_list_placeholder),
    ],
    covers=["vllm.model_executor.layers.attention.attention.Attention.kv_cache"],
)
