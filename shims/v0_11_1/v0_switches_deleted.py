"""VLLM_USE_V1 and send_delta_data went with the last of the V0 engine."""

from ascend_compat import Lacks, Shim, Supply

SHIM = Shim(
    since="0.11.1",
    adapted_in="0.12.0rc1",
    upstream_pr=28204,
    when=[Lacks("vllm.envs", "VLLM_USE_V1:")],
    actions=[
        Supply("vllm.envs:VLLM_USE_V1", True),
        Supply("vllm.config.scheduler:SchedulerConfig.send_delta_data", False),
    ],
)
