"""The plugin's scheduler that keeps replicas equally busy."""

import os

from ascend_compat.declare.feature import Feature, additional
from ascend_compat.declare.probes import Has, Lacks
from ascend_compat.declare.trial import GREEDY

_KEY = Has("vllm_ascend.ascend_config", "enable_balance_scheduling")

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
    run=lambda trial: trial.generate([{"prompt": text, **GREEDY} for text in trial.prompts[1:3]]),
    evidence=[r"vllm_ascend\.patch\.platform\.patch_balance_schedule:balance_gather"],
    rounding="router",
)
