"""The plugin's scheduler for offline jobs, which admits requests by the cache that they will need."""

from ascend_compat.declare.feature import Feature, additional

KEY = "batch_job_sched_config"

FEATURE = Feature(
    flag=f"{KEY} in --additional-config",
    in_use=lambda config: additional(config, f"{KEY}.enabled", f"scheduler_config.{KEY}.enabled"),
    code=r"batch_job",
    engine={"additional_config": {"scheduler_config": {KEY: {"enabled": True}}}},
    evidence=[r"vllm_ascend\.core\.batch_job_aware_scheduler:pop_request"],
)
