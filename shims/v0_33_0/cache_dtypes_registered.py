"""The KV cache's data type is now checked against a registry, and the plugin adds its own to the old list."""

import typing

from ascend_compat import Has, Shim, Wrap

IS_KNOWN = "vllm.config.cache:is_known_kv_cache_dtype"


def or_the_plugins(known: bool, name: str) -> bool:
    from vllm.config import cache

    return known or name in typing.get_args(cache.CacheDType)


SHIM = Shim(
    since="0.33.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(IS_KNOWN)],
    actions=[Wrap(IS_KNOWN, after=or_the_plugins)],
)
