"""A pool block's size now depends on the config, which the plugin's replacement cannot take or pass on."""

from typing import Any

from ascend_compat import Has, Shim, Wrap

PATCH = "vllm_ascend.patch.platform.patch_kv_cache_utils"


class Groups(list[Any]):
    """Cache groups that carry the config through the plugin's function to vLLM's."""

    vllm_config: Any


def enter_plugin(replacement: Any, vllm_config: Any, kv_cache_groups: list[Any]) -> Any:
    groups = Groups(kv_cache_groups)
    groups.vllm_config = vllm_config
    return replacement(groups)


SHIM = Shim(
    since="0.32.0",
    until="0.33.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.v1.core.kv_cache_utils:_pool_bytes_per_block", "get_resolved_kv_cache_layout")],
    actions=[
        Wrap("vllm.v1.core.kv_cache_utils:_pool_bytes_per_block", around=enter_plugin, once_imported=PATCH),
        Wrap(
            f"{PATCH}:_orig_pool_bytes_per_block",
            around=lambda original, groups: original(groups.vllm_config, groups),
        ),
    ],
)
