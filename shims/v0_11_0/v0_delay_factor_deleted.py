"""The V0 scheduler's delay_factor was deleted. The plugin checks that it is off."""

from ascend_compat import Has, Lacks, Shim, Supply

SHIM = Shim(
    since="0.11.0",
    adapted_in="0.11.0rc0",
    upstream_pr=25334,
    when=[Has("vllm.config.scheduler"), Lacks("vllm.config.scheduler", "delay_factor")],
    actions=[Supply("vllm.config.scheduler:SchedulerConfig.delay_factor", 0.0)],
)
