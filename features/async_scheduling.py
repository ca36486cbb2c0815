"""The next step is scheduled before this one's tokens are known."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="async scheduling, which --no-async-scheduling turns off",
    in_use=lambda config: config.scheduler_config.async_scheduling,
    pack="defaults",
    evidence=[r"vllm\.v1\.core\.sched\.async_scheduler:"],
)
