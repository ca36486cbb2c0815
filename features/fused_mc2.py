"""One operator that sends tokens to their experts, runs the experts, and brings the results back."""

import os

from ascend_compat.declare.feature import Feature, additional
from ascend_compat.declare.probes import Has, Lacks

_KEY = Has("vllm_ascend.ascend_config", '"enable_fused_mc2"')

FEATURE = Feature(
    flag="VLLM_ASCEND_ENABLE_FUSED_MC2, or enable_fused_mc2 in --additional-config",
    in_use=lambda config: (
        os.environ.get("VLLM_ASCEND_ENABLE_FUSED_MC2", "0") != "0" or additional(config, "enable_fused_mc2")
    ),
    chips=("A3",),
    model="compressed",
    engine={"tensor_parallel_size": 2, "data_parallel_size": 2, "enable_expert_parallel": True},
    where={
        _KEY: {"additional_config": {"enable_fused_mc2": 1}},
        Lacks(_KEY.target, _KEY.text): {"VLLM_ASCEND_ENABLE_FUSED_MC2": "1"},
    },
    evidence=[r"torch_npu\.ops\.mc2:dispatch_ffn_combine"],
    rounding="int8",
)
