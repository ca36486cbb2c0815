"""The engine tells `Scheduler.schedule` whether to hold prefills back in this step."""

from ascend_compat import Adapt, Has, Shim

SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=44558,
    when=[
        Has("vllm.v1.core.sched.scheduler:Scheduler.schedule", "throttle_prefills"),
        Has("vllm_ascend.core.recompute_scheduler", "def schedule(self) "),
    ],
    actions=[
        Adapt(
            f"vllm_ascend.core.{scheduler}.schedule",
            order=["throttle_prefills"],
            drop={"throttle_prefills": False},
            feature="--prefill-schedule-interval with this scheduler",
        )
        for scheduler in (
            "recompute_scheduler:RecomputeScheduler",
            "scheduler_dynamic_batch:SchedulerDynamicBatch",
        )
    ],
)
