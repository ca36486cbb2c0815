"""Routed experts are returned through a connector, and their fields left the runner and its outputs."""

from ascend_compat import (
    Adapt,
    Has,
    Refuse,
    Shim,
    Supply,
)

FLAG = "--enable-return-routed-experts"
OUTPUTS = ["vllm.v1.outputs:ModelRunnerOutput", "vllm.v1.worker.gpu_model_runner:AsyncGPUModelRunnerOutput"]
NEVER_REACHED = [
    "init_routed_experts_capturer",
    *(f"routed_experts_{name}" for name in ("capturer", "cpu", "slot_mapping_cpu", "slot_mapping_device")),
]


SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.30.0rc1",
    when=[Has("vllm.config.vllm:VllmConfig.aux_output_config")],
    actions=[
        *(Refuse(f"vllm.v1.outputs:RoutedExperts{kind}", FLAG) for kind in ("Lists", "Tensors")),
        Supply("vllm.config.model:ModelConfig.enable_return_routed_experts", False),
        Supply("vllm_ascend.worker.model_runner_v1:NPUModelRunner.routed_experts_initialized", False),
        *(Adapt(f"{output}.__init__", drop={"routed_experts": None}, feature=FLAG) for output in OUTPUTS),
    ],
    covers=[
        "vllm.model_executor.layers.fused_moe.routed_experts_capturer.RoutedExpertsCapturer.get_device_buffer",
        *(f"vllm.v1.worker.gpu_model_runner.GPUModelRunner.{name}" for name in NEVER_REACHED),
    ],
)
