"""--max-num-active-seqs limits how many requests run at once, below the size of the runner's batch.

The plugin's copies of the scheduling loop admit requests up to the older limit, which is lowered here. vLLM's
own loop reads the older limit only to check that it is kept.
"""

from typing import Any

from ascend_compat import Has, Shim, Wrap

INIT = "vllm.v1.core.sched.scheduler:Scheduler.__init__"


def lower_limit(result: None, scheduler: Any, *args: Any, **kwargs: Any) -> None:
    scheduler.max_num_running_reqs = scheduler.max_num_active_reqs


SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(INIT, "self.max_num_active_reqs")],
    actions=[Wrap(INIT, after=lower_limit)],
    covers=["vllm.config.scheduler.SchedulerConfig.max_num_active_seqs"],
)
