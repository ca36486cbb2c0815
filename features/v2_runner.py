"""vLLM's second model runner, as the plugin extends it."""

import os

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="VLLM_USE_V2_MODEL_RUNNER",
    in_use=lambda config: getattr(
        config, "use_v2_model_runner", os.environ.get("VLLM_USE_V2_MODEL_RUNNER") == "1"
    ),
    code=r"/v2/|patch_v2",
    variables={"VLLM_USE_V2_MODEL_RUNNER": "1"},
    evidence=[r"vllm_ascend\.worker\.v2\."],
)
