"""The plugin's scheduler that keeps replicas equally busy."""

import os

from ascend_compat.declare.feature import Feature, additional
from ascend_compat.declare.probes import Has, Lacks
from ascend_compat.declare.trial import GREEDY, Output, Trial

_KEY = Has("vllm_ascend.ascend_config", "enable_balance_scheduling")


def run(trial: Trial) -> list[Output]:
    """Send one request to each replica."""
    return [
        output
        for replica, text in enumerate(trial.prompts[1:3])
        for output in trial.generate([{"prompt": text, **GREEDY}], **{"X-data-parallel-rank": str(replica)})
    ]


FEATURE = Feature(
    flag="VLLM_ASCEND_BALANCE_SCHEDULING, or enable_balance_scheduling in --additional-config",
    in_use=lambda config: (
        os.environ.get("VLLM_ASCEND_BALANCE_SCHEDULING", "0") != "0"
        or additional(config, "enable_balance_scheduling", "scheduler_config.enable_balance_scheduling")
    ),
    code=r"balance_schedule",
    model="qwen3-moe",
    engine={"data_parallel_size": 2, "api_server_count": 1, "distributed_executor_backend": "uni"},
    where={
        _KEY: {"additional_config": {"enable_balance_scheduling": True}},
        Lacks(_KEY.target, _KEY.text): {"VLLM_ASCEND_BALANCE_SCHEDULING": "1"},
    },
    launcher="server",
    pack="replicas",
    run=run,
    evidence=[r"vllm_ascend\.patch\.platform\.patch_balance_schedule:balance_gather"],
    rounding="router",
)
