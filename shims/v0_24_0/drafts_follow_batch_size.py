"""`num_speculative_tokens_per_batch_size` sets the number of drafts. The plugin's EAGLE and MTP ignore it.

They still draft `num_speculative_tokens`, and the scheduler drops the surplus before it is verified. The
asynchronous scheduler does that by itself.
"""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap


def drop_surplus(scheduler: Any, drafts: Any) -> None:
    if scheduler.dynamic_sd_lookup:
        count = scheduler.dynamic_sd_lookup[len(drafts.req_ids)]
        drafts.draft_token_ids = [tokens[:count] for tokens in drafts.draft_token_ids]


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.27.1rc1",
    upstream_pr=32374,
    when=[
        Has("vllm.v1.core.sched.output:SchedulerOutput.num_spec_tokens_to_schedule"),
        Lacks("vllm_ascend.worker.model_runner_v1", "prev_num_spec_tokens"),
    ],
    actions=[Wrap("vllm.v1.core.sched.scheduler:Scheduler.update_draft_token_ids", before=drop_surplus)],
    covers=["vllm.config.speculative.SpeculativeConfig.num_speculative_tokens_per_batch_size"],
)
