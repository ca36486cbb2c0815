"""Schedulers are given hash_block_size, in a position where the plugin's pass their registry.

The value is forwarded: requests are hashed with it, so a scheduler that lacked it would misread their hashes.
"""

from collections.abc import Callable
from typing import Any

from ascend_compat import Adapt, Has, Shim, Wrap

BASE = "vllm.v1.core.sched.scheduler:Scheduler.__init__"
PLUGINS = (
    "vllm_ascend.core.scheduler_dynamic_batch:SchedulerDynamicBatch",
    "vllm_ascend.core.scheduler_profiling_chunk:ProfilingChunkScheduler",
    "vllm_ascend.patch.platform.patch_balance_schedule:BalanceScheduler",
)
LEADING = ("vllm_config", "kv_cache_config", "structured_output_manager", "block_size")


def _set_aside(init: Callable[..., None], self: Any, *args: Any, **kwargs: Any) -> None:
    if "hash_block_size" in kwargs:
        self._for_base = {"hash_block_size": kwargs.pop("hash_block_size")}
    init(self, *args, **kwargs)


def _pick_up(init: Callable[..., None], self: Any, *args: Any, **kwargs: Any) -> None:
    init(self, *args, **vars(self).pop("_for_base", {}), **kwargs)


SHIM = Shim(
    since="0.20.0",
    plugins_from="0.19.1rc1",
    adapted_in="0.20.2rc1",
    upstream_pr=40946,
    when=[Has(BASE, "hash_block_size: int")],
    actions=[
        Adapt(BASE, order=[*LEADING, "mm_registry", "include_finished_set", "log_stats"]),
        Wrap(BASE, around=_pick_up),
        *(Wrap(f"{scheduler}.__init__", around=_set_aside) for scheduler in PLUGINS),
    ],
)
