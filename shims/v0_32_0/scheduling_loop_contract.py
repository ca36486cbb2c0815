"""The scheduling loop now gets a list of repeated encoder inputs, and drains a queue while paused.

The plugin's copies of the loop do neither. They unpack four values, and a pause would wait on them for ever.
"""

from typing import Any

from ascend_compat import Has, Shim, Wrap


def balancing(scheduler: Any, *args: Any, **kwargs: Any) -> bool:
    return bool(scheduler._balance_enabled)


def without_repeats(result: tuple[Any, ...], *args: Any, **kwargs: Any) -> tuple[Any, ...]:
    return result[:4]


def running_while_paused(count: int, scheduler: Any) -> int:
    from vllm.v1.core.sched.interface import PauseState

    return len(scheduler.running) if scheduler._pause_state == PauseState.PAUSED_NEW else count


RUNS_OWN_LOOP = {
    "vllm_ascend.core.dyntra_lb_scheduler:DyntraLBScheduler": None,
    "vllm_ascend.core.recompute_scheduler:RecomputeScheduler": None,
    "vllm_ascend.core.scheduler_profiling_chunk:ProfilingChunkScheduler": None,
    "vllm_ascend.patch.platform.patch_balance_schedule:BalanceScheduler": balancing,
}
AFTER: dict[str, Any] = {
    "_try_schedule_encoder_inputs": without_repeats,
    "get_num_unfinished_requests": running_while_paused,
}

SHIM = Shim(
    since="0.32.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.v1.core.sched.scheduler:Scheduler._allocate_encoder_inputs")],
    actions=[
        Wrap(f"{scheduler}.{method}", after=after, only_if=only_if)
        for scheduler, only_if in RUNS_OWN_LOOP.items()
        for method, after in AFTER.items()
    ],
)
