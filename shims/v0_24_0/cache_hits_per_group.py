"""With a KV connector and Mamba layers, the scheduler asks for each cache group's own prefix hit.

The plugin's coordinator already had a method of that name, which returns one length. Hiding the Mamba layers
from `schedule` makes it ask for the hit that all groups share, as it did before.
"""

from typing import Any

from ascend_compat import Has, Shim, Wrap

METHOD = "find_longest_cache_hit_per_group"


def asks_the_plugin(self: Any, *args: Any, **kwargs: Any) -> bool:
    coordinator = type(self.kv_cache_manager.coordinator)
    return self.connector is not None and coordinator.__module__.startswith("vllm_ascend.")


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=44243,
    when=[
        Has(f"vllm.v1.core.kv_cache_coordinator:HybridKVCacheCoordinator.{METHOD}"),
        Has("vllm_ascend.patch.platform.patch_kv_cache_coordinator", METHOD),
    ],
    actions=[
        Wrap(
            "vllm.v1.core.sched.scheduler:Scheduler.schedule",
            swapping={"self.has_mamba_layers": False},
            only_if=asks_the_plugin,
        )
    ],
    covers=[f"vllm.v1.core.kv_cache_coordinator.HybridKVCacheCoordinator.{METHOD}"],
)
