"""An unset block size is 16 where it was None, and vLLM chooses it again once the model has loaded.

The plugin would miss its own default, and hybrid models would lose the size that their pages were padded for.
"""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

CHOOSE = "Platform.update_block_size_for_backend"


def _unset_default(vllm_config: Any) -> None:
    cache = vllm_config.cache_config
    if cache and not cache.user_specified_block_size and cache.block_size == cache.DEFAULT_BLOCK_SIZE:
        cache.block_size = None


SHIM = Shim(
    since="0.18.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.18.0rc1",
    upstream_pr=35122,
    when=[Has(f"vllm.platforms.interface:{CHOOSE}"), Lacks(f"vllm_ascend.platform:NPU{CHOOSE}")],
    actions=[
        Wrap("vllm_ascend.utils:refresh_block_size", before=_unset_default),
        Wrap(f"vllm_ascend.platform:NPU{CHOOSE}", preserving=["vllm_config.cache_config.block_size"]),
    ],
)
