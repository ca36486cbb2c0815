"""The scheduler's output says how many tokens to draft. The plugin's schedulers leave that at 0."""

from typing import Any

from ascend_compat import Has, Shim, Wrap


def set_draft_count(self: Any, scheduler_output: Any) -> None:
    requests = len(scheduler_output.num_scheduled_tokens)
    by_batch_size = self.dynamic_sd_lookup
    count = by_batch_size[requests] if by_batch_size and requests else self.num_spec_tokens
    scheduler_output.num_spec_tokens_to_schedule = count


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=32374,
    when=[Has("vllm.v1.core.sched.output:SchedulerOutput.num_spec_tokens_to_schedule")],
    # Every copy of `schedule` ends here, before the asynchronous scheduler reads the count.
    actions=[Wrap("vllm.v1.core.sched.scheduler:Scheduler._update_after_schedule", before=set_draft_count)],
)
