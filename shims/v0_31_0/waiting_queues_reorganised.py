"""The scheduler's queue of skipped requests became a queue of requests that hold KV blocks.

The plugin's copies of the scheduling loop use it as their second queue, which vLLM still counts and empties.
vLLM now also keeps a set of the blocked requests, which those loops would never update.
"""

from typing import Any

from ascend_compat import Has, Renamed, Shim, Supply

SCHEDULER = "vllm.v1.core.sched.scheduler:Scheduler"


def next_queue(self: Any) -> Any:
    from vllm.v1.core.sched.request_queue import SchedulingPolicy

    queues = [queue for queue in (self.kv_holding_waiting, self.waiting) if queue]
    if self.policy == SchedulingPolicy.FCFS:
        return next(iter(queues), None)
    return min(queues, key=lambda queue: queue.peek_request(), default=None)


def promote(self: Any, request: Any) -> bool:
    ready: bool = self._handle_blocked_waiting_request(request)
    if ready:
        self.deferred_waiting.discard(request)
    else:
        self.deferred_waiting.add(request)
    return ready


SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(SCHEDULER, "self.kv_holding_waiting")],
    actions=[
        Renamed(f"{SCHEDULER}.skipped_waiting", to="kv_holding_waiting"),
        Supply(f"{SCHEDULER}._try_promote_blocked_waiting_request", promote),
        Supply(f"{SCHEDULER}._select_waiting_queue_for_scheduling", next_queue),
    ],
    covers=[f"{SCHEDULER}._handle_blocked_waiting_request"],
)
