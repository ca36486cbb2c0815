"""The tokens of one prompt, split between ranks for its prefill."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--prefill-context-parallel-size",
    in_use=lambda config: getattr(config.parallel_config, "prefill_context_parallel_size", 1) > 1,
    code=r"pcp",
    beyond="no proof has been written for it",
)
