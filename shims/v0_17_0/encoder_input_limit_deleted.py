"""The scheduler no longer keeps the longest encoder input, which the plugin's copied loop reads."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply

SCHEDULER = "vllm.v1.core.sched.scheduler:Scheduler"


def _longest(self: Any) -> int:
    return max(self.mm_budget.mm_max_toks_per_item.values(), default=0) if self.mm_budget else 0


SHIM = Shim(
    since="0.17.0",
    until="0.18.0",
    plugins_from="0.15.0rc1",
    adapted_in="0.17.0rc1",
    upstream_pr=31058,
    when=[Has(SCHEDULER, "self.mm_budget"), Lacks(SCHEDULER, "_num_encoder_max_input_tokens")],
    actions=[Supply(f"{SCHEDULER}._num_encoder_max_input_tokens", property(_longest))],
)
