"""vLLM picks its V2 model runner for some models by default, while the plugin's worker keeps to V1.

The scheduler then sends a preempted request back as a new one. The V1 runner forgets what it had generated,
and feeds the model stale tokens. Qwen3 is such a model, and from vLLM 0.23 so are Llama and Mistral.
"""

from ascend_compat import Adapt, Has, Lacks, Shim

BY_DEFAULT = "vllm.config.vllm:VllmConfig._is_default_v2_model_runner_model"

SHIM = Shim(
    since="0.22.0",
    until="0.29.0",
    adapted_in="0.23.0rc1",
    when=[Has(BY_DEFAULT), Lacks("vllm_ascend.patch.platform.patch_use_v2_model_runner")],
    actions=[Adapt(BY_DEFAULT, result=lambda by_default: False)],
)
