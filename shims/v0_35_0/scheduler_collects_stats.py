"""The scheduler's `log_stats` is called `collect_stats`."""

from ascend_compat import Adapt, Has, Shim

SHIM = Shim(
    since="0.35.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.v1.core.sched.scheduler:Scheduler.__init__", "collect_stats")],
    actions=[
        Adapt(
            "vllm_ascend.patch.platform.patch_balance_schedule:BalanceScheduler.__init__",
            rename={"collect_stats": "log_stats"},
        )
    ],
)
