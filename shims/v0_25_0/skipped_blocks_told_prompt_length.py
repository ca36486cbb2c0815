"""`remove_skipped_blocks` is told the prompt's length. The plugin's patch of the base method takes none."""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

METHOD = "vllm.v1.core.single_type_kv_cache_manager:SingleTypeKVCacheManager.remove_skipped_blocks"
PATCH = "vllm_ascend.patch.platform.patch_async_swa_kv_lifetime"


def without_length(
    remove: Callable[..., None], self: Any, request_id: str, computed: int, num_prompt_tokens: object = None
) -> None:
    remove(self, request_id, computed)  # only subclasses use the length


SHIM = Shim(
    since="0.25.0",
    until="0.26.0",
    plugins_from="0.23.0",
    adapted_in="0.24.0rc1",
    upstream_pr=46564,
    when=[Has(METHOD, "del num_prompt_tokens"), Lacks("vllm.v1.request", "num_in_flight_tokens"), Has(PATCH)],
    actions=[Wrap(METHOD, once_imported=PATCH, around=without_length)],
)
