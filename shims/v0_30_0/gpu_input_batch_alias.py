"""The LoRA mixin stopped importing InputBatch under a second name, which the plugin took from there."""

from ascend_compat import Has, Lacks, Moved, Shim

SHIM = Shim(
    since="0.30.0",
    plugins_from="0.27.1rc1",
    adapted_in="0.30.0rc1",
    when=[
        Has("vllm.config.vllm:VllmConfig.engram_config"),
        Lacks("vllm.v1.worker.lora_model_runner_mixin", "GPUInputBatch"),
    ],
    actions=[
        Moved(
            "vllm.v1.worker.lora_model_runner_mixin:GPUInputBatch",
            to="vllm.v1.worker.gpu_input_batch:InputBatch",
        )
    ],
)
