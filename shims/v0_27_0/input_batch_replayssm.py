"""The input batch tracks state for ReplaySSM, set up by a constructor that the plugin skips."""

from typing import Any

from ascend_compat import Has, Option, Refuse, Shim, Supply


def uses_replayssm(runner: Any, vllm_config: Any, *args: Any, **kwargs: Any) -> bool:
    return bool(vllm_config.cache_config.use_replayssm)


SHIM = Shim(
    since="0.27.0",
    until="0.34.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.27.1rc1",
    when=[Has("vllm.v1.worker.gpu_input_batch:InputBatch.__init__", "use_replayssm")],
    actions=[
        Supply("vllm_ascend.worker.npu_input_batch:NPUInputBatch.use_replayssm", False),
        Refuse(
            "vllm.v1.worker.gpu_model_runner:GPUModelRunner.__init__", "ReplaySSM", only_if=uses_replayssm
        ),
    ],
    covers=["vllm.v1.worker.gpu_input_batch.InputBatch.replayssm_decode_base"],
    broken=[Option("use_replayssm")],
)
