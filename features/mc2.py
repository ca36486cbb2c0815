"""Experts reached through the MC2 dispatch and combine operators, or all-to-all in a large batch."""

from __future__ import annotations

import math
from typing import Any

from ascend_compat.declare.feature import Feature
from ascend_compat.resolve import chips
from ascend_compat.resolve.locate import find_package

#: From how many ranks of experts the plugin takes MC2. A 310P always gathers the tokens instead.
_FEWEST_RANKS = {"A2": 16, "A3": 2, "A5": 2}


def in_use(config: Any) -> bool:
    parallel = config.parallel_config
    if not parallel.enable_expert_parallel:
        return False
    chip = chips.of_launch(find_package("vllm_ascend"))
    sizes = [getattr(parallel, f"{kind}_parallel_size", 1) for kind in ("tensor", "data", "prefill_context")]
    ranks = math.prod(size for size in sizes if isinstance(size, int))  # doctor passes on what was typed
    return chip in _FEWEST_RANKS and ranks >= _FEWEST_RANKS[chip]


FEATURE = Feature(
    flag="--enable-expert-parallel on an A3 or A5, or over 16 or more ranks on an A2",
    in_use=in_use,
    code=r"mc2",
    model="many-experts",
    engine={"tensor_parallel_size": 2, "data_parallel_size": 8, "enable_expert_parallel": True},
    pack="sixteen-ranks",
    evidence=[r"torch_npu\.ops\.mc2:.*dispatch_v2", r"torch_npu\.ops\.mc2:.*combine_v2"],
    rounding="bfloat16",
)
