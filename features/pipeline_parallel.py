"""Layers split between two ranks."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--pipeline-parallel-size",
    in_use=lambda config: config.parallel_config.pipeline_parallel_size > 1,
    code=r"[/_]pp_|_pp\b",
    engine={"pipeline_parallel_size": 2},
)
