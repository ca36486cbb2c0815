"""The plugin's MoE layer for vLLM 0.23.0 reads `swiglu_limit` from the config. Its later one does not.

That one expects the limit as an argument, which the plugin's DeepSeek V4 leaves out, so nothing is clamped.
"""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap


def limit_from_config(result: None, runner: Any, *args: Any, **kwargs: Any) -> None:
    from vllm.config import get_current_vllm_config

    if runner.routed_experts.swiglu_limit is None:
        config = get_current_vllm_config().model_config.hf_config
        runner.routed_experts.swiglu_limit = getattr(config, "swiglu_limit", None)


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.25.1rc1",
    upstream_pr=41184,
    when=[
        Has("vllm.model_executor.layers.fused_moe.routed_experts:RoutedExperts"),
        Lacks("vllm_ascend.models.deepseek_v4", "factor,\n            swiglu_limit="),
    ],
    actions=[Wrap("vllm_ascend.ops.fused_moe.fused_moe:AscendMoERunner.__init__", after=limit_from_config)],
)
