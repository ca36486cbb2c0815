"""The end of a shared prefix is now found with the cache hit and kept on the request, not passed along."""

from typing import Any

from ascend_compat import Adapt, Has, Refuse, Shim

SCHEDULER = "vllm.v1.core.sched.scheduler:Scheduler"


def balances(self: Any, *args: Any, **kwargs: Any) -> bool:
    return bool(self._balance_enabled)


SHIM = Shim(
    since="0.26.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.26.0rc1",
    upstream_pr=47782,
    when=[Has("vllm.v1.request:Request", "shared_prefix_boundary")],
    actions=[
        Adapt(
            "vllm_ascend.core.recompute_scheduler:RecomputeScheduler._mamba_block_aligned_split",
            order=[
                "request",
                "num_new_tokens",
                "num_new_local_computed_tokens",
                "num_external_computed_tokens",
                "num_uncached_common_prefix_tokens",
            ],
            drop={"num_uncached_common_prefix_tokens": 0},
        ),
        Refuse(
            "vllm_ascend.patch.platform.patch_balance_schedule:BalanceScheduler.schedule",
            "Balance scheduling",
            only_if=balances,
        ),
    ],
    covers=[f"{SCHEDULER}._mamba_block_aligned_split"],
    broken=["balance-scheduler"],
)
