"""Requests that wait for a grammar or for remote KV sit in a second queue.

The plugin's copied scheduling loops never read it, so those requests would hang.
"""

from ascend_compat import Has, Option, Refuse, Shim

FEATURES = {
    "vllm_ascend.core.recompute_scheduler:RecomputeScheduler": "the recompute scheduler",
    "vllm_ascend.core.scheduler_dynamic_batch:SchedulerDynamicBatch": "dynamic batching",
}

SHIM = Shim(
    since="0.18.0",
    until="0.31.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.18.0rc1",
    upstream_pr=35781,
    when=[Has("vllm.v1.core.sched.scheduler:Scheduler", "self.skipped_waiting")],
    actions=[Refuse(f"{scheduler}.__init__", feature) for scheduler, feature in FEATURES.items()],
    broken=["recompute-scheduler", Option("additional_config.SLO_limits_for_dynamic_batch")],
)
