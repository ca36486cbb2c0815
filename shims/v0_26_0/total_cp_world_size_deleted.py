"""The helper that multiplies the sizes of both kinds of context parallelism is gone."""

import math

from ascend_compat import (
    Has,
    Lacks,
    Shim,
    Supply,
)

HELPER = "vllm.v1.worker.cp_utils:get_total_cp_world_size"


def context_parallel_ranks() -> int:
    """A group that has not been set up has one."""
    from vllm.distributed import parallel_state

    return math.prod(group.world_size for group in (parallel_state._PCP, parallel_state._DCP) if group)


SHIM = Shim(
    since="0.26.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.25.1rc1",
    when=[
        Has("vllm.v1.worker.cp_utils"),
        Has("vllm.config.cache:CacheConfig.prefix_match_unit"),
        Lacks(HELPER),
    ],
    actions=[Supply(HELPER, context_parallel_ranks)],
)
