"""The plugin's queue that lets short prompts pass long ones."""

from ascend_compat.declare.feature import Feature, additional
from ascend_compat.declare.probes import Has

KEY = "short_request_first_config"

FEATURE = Feature(
    flag=f"{KEY} in --additional-config",
    in_use=lambda config: additional(config, f"{KEY}.enabled", f"scheduler_config.{KEY}.enabled"),
    code=r"short_request",
    model="qwen3-moe",
    # Without long_max_wait_ms, no measured time changes the order.
    where={
        Has("vllm_ascend.core.short_request_first_scheduler"): {
            "additional_config": {"scheduler_config": {KEY: {"enabled": True, "threshold": 64}}}
        }
    },
    pack="invariant",
    evidence=[r"vllm_ascend\.core\.short_request_first_scheduler:pop_request"],
    rounding="router",
)
