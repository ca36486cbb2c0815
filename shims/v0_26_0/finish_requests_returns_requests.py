"""Scheduler.finish_requests returns requests, where the recompute scheduler expects ids and clients."""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Shim, Wrap

FINISH = "vllm.v1.core.sched.scheduler:Scheduler.finish_requests"


def with_ids_and_clients(method: Callable[..., None], self: Any, *args: Any, **kwargs: Any) -> None:
    """Only for this call, since the engine needs the requests."""
    finish = self.finish_requests
    self.finish_requests = lambda *given: [(each.request_id, each.client_index) for each in finish(*given)]
    try:
        method(self, *args, **kwargs)
    finally:
        del self.finish_requests


SHIM = Shim(
    since="0.26.0",
    plugins_from="0.25.1rc1",
    adapted_in="0.26.0rc1",
    upstream_pr=47312,
    when=[Has(FINISH, "-> list[Request]")],
    actions=[
        Wrap(
            "vllm_ascend.core.recompute_scheduler:RecomputeScheduler._finish_recomputed_request",
            around=with_ids_and_clients,
        )
    ],
    covers=[FINISH],
)
