"""Experts reached through fused dispatch and combine operators."""

import os

from ascend_compat.declare.feature import Feature, additional

FEATURE = Feature(
    flag="expert parallelism over more than two ranks, or enable_fused_mc2",
    in_use=lambda config: (
        (config.parallel_config.enable_expert_parallel and config.parallel_config.world_size_across_dp > 2)
        or os.environ.get("VLLM_ASCEND_ENABLE_FUSED_MC2", "0") != "0"
        or additional(config, "enable_fused_mc2")
    ),
    code=r"mc2|mega_moe",
    beyond="the stand-in has two cards, on which the plugin gathers tokens instead",
)
