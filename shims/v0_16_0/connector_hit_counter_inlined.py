"""The scheduler's helper that counts a KV connector's hits was inlined. The plugin's copied loops call it."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply

SCHEDULER = "vllm.v1.core.sched.scheduler:Scheduler"


def _count_hits(self: Any, request: Any) -> None:
    if (stats := self.connector_prefix_cache_stats) is not None:
        stats.record(request.num_tokens, request.num_external_computed_tokens, request.num_preemptions > 0)


SHIM = Shim(
    since="0.16.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.16.0rc1",
    upstream_pr=30522,
    when=[
        Has(SCHEDULER, "connector_prefix_cache_stats"),
        Lacks(SCHEDULER, "def _update_connector_prefix_cache"),
    ],
    actions=[Supply(f"{SCHEDULER}._update_connector_prefix_cache_stats", _count_hits)],
)
