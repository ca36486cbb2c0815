"""vLLM 0.21.0 alone returns routed experts by request, a design that neither branch of the plugin has.

The runner's old branch is right in everything else, such as Mamba's buffers.
"""

from typing import Any

from ascend_compat import Gate, Has, Refuse, Shim, Supply

FEATURE = "--enable-return-routed-experts"
RUNNER = "vllm_ascend.worker.model_runner_v1"


def returns_routed_experts(self: Any, vllm_config: Any, *args: Any, **kwargs: Any) -> bool:
    return bool(vllm_config.model_config.enable_return_routed_experts)


def not_recorded(self: Any, request: Any) -> None:
    """The answer when the feature is off, which it is wherever a runner could start."""


SHIM = Shim(
    since="0.21.0",
    until="0.22.0",
    plugins_from="0.20.2rc1",
    adapted_in="0.21.0rc1",
    upstream_pr=39917,
    when=[Has("vllm.v1.outputs:ModelRunnerOutput.routed_experts_dict")],
    actions=[
        Gate("0.20.2", within=RUNNER),
        Refuse(f"{RUNNER}:NPUModelRunner.__init__", FEATURE, only_if=returns_routed_experts),
        Supply("vllm.v1.core.sched.scheduler:Scheduler._get_routed_experts", not_recorded),
    ],
    covers=[
        "vllm.v1.worker.gpu_model_runner.GPUModelRunner._bind_routed_experts_capturer",
        "vllm.model_executor.layers.fused_moe.routed_experts_capturer.RoutedExpertsCapturer",
    ],
    broken=["routed-experts"],
)
