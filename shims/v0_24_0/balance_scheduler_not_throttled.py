"""The engine tells `schedule` whether to hold prefills back. The plugin's default scheduler is not asked."""

from ascend_compat import Adapt, Has, Shim

SCHEDULE = "vllm_ascend.patch.platform.patch_balance_schedule:BalanceScheduler.schedule"

SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1.dev0",
    adapted_in="0.23.0rc1",
    when=[
        Has("vllm.v1.core.sched.scheduler:Scheduler.schedule", "throttle_prefills"),
        Has(SCHEDULE, "def schedule(self) "),
    ],
    actions=[
        Adapt(
            SCHEDULE,
            order=["throttle_prefills"],
            drop={"throttle_prefills": False},
            feature="--prefill-schedule-interval",
        )
    ],
)
