"""A cache hit inside a block needs a copy of that block, which the plugin's own schedulers never order."""

from typing import Any

from ascend_compat import Has, Option, Refuse, Shim, Together


def hits_inside_blocks(self: Any, *args: Any, **kwargs: Any) -> bool:
    return getattr(self.kv_cache_manager.coordinator, "enable_partial_hash_hits", False)


SHIM = Shim(
    since="0.26.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.26.0rc1",
    upstream_pr=46384,
    when=[Has("vllm.v1.core.sched.output:SchedulerOutput.kv_cache_block_copies")],
    actions=[
        Refuse(
            f"vllm_ascend.core.{scheduler}.schedule",
            "A --prefix-match-unit smaller than a Mamba block, with this scheduler,",
            only_if=hits_inside_blocks,
        )
        for scheduler in (
            "recompute_scheduler:RecomputeScheduler",
            "scheduler_profiling_chunk:ProfilingChunkScheduler",
        )
    ],
    broken=[
        *(
            Together(Option("prefix_match_unit"), "hybrid", id)
            for id in ("recompute-scheduler", "other-schedulers")
        )
    ],
)
