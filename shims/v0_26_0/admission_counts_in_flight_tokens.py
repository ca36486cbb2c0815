"""Caches admit a request by the tokens of all steps in flight, where they took one step's tokens.

The plugin only passes the number on, so it carries the new one under the old name.
"""

from ascend_compat import Adapt, Has, Shim

PATCH = "vllm_ascend.patch.platform.patch_kv_cache_coordinator"
OLD, NEW = "max_num_batched_tokens", "max_in_flight_tokens"

SHIM = Shim(
    since="0.26.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    when=[Has("vllm.v1.core.kv_cache_coordinator:get_kv_cache_coordinator", NEW)],
    actions=[
        Adapt(f"{PATCH}:get_kv_cache_coordinator", rename={NEW: OLD}, once_imported=PATCH),
        Adapt(f"{PATCH}:_orig_get_kv_cache_coordinator", rename={OLD: NEW}),
        *(
            Adapt(f"vllm.v1.kv_cache_interface:{spec}.max_admission_blocks_per_request", rename={OLD: NEW})
            for spec in ("SlidingWindowSpec", "ChunkedLocalAttentionSpec")
        ),
    ],
    upstream_pr=47728,
)
