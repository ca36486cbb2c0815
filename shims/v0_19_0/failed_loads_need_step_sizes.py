"""Rolling back after a failed KV load needs the step's token counts. The recompute scheduler omits them."""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Shim, Wrap

SCHEDULER = "vllm_ascend.core.recompute_scheduler:RecomputeScheduler"


def _note_step(self: Any, scheduler_output: Any, *args: Any, **kwargs: Any) -> None:
    self._step_tokens = scheduler_output.num_scheduled_tokens


def _with_step(handle: Callable[..., Any], self: Any, blocks: set[int], step_tokens: Any = None) -> Any:
    return handle(self, blocks, self._step_tokens if step_tokens is None else step_tokens)


SHIM = Shim(
    since="0.19.0",
    until="0.36.0",
    plugins_from="0.18.0rc1",
    adapted_in="0.19.1rc1",
    upstream_pr=38096,
    when=[Has("vllm.v1.core.sched.scheduler:Scheduler._handle_invalid_blocks", "num_scheduled_tokens")],
    actions=[
        Wrap(f"{SCHEDULER}.update_from_output", before=_note_step),
        Wrap(f"{SCHEDULER}._handle_invalid_blocks", around=_with_step),
    ],
    covers=["vllm.v1.core.sched.scheduler.Scheduler._handle_invalid_blocks"],
)
