"""Kimi K3 and GLM-4V normalise their pixels on the device, and tell the processor to leave them raw.

The plugin's subclasses inherit the promise, and replace the code that keeps it.
"""

import dataclasses
from typing import Any

from ascend_compat import Has, Shim, Supply, Wrap

FLAG = "supports_mm_device_do_normalize"
MODELS = (
    "vllm_ascend.models.kimi_k3:AscendKimiK3ForConditionalGeneration",
    "vllm_ascend.models.glm5next.model:Glm5NextForConditionalGeneration",
)


def without_promise(info: Any, model: Any) -> Any:
    """vLLM caches on disk what a class supports, and a launch without shims may have written that file."""
    if f"{model.module_name}:{model.class_name}" in MODELS:
        return dataclasses.replace(info, **{FLAG: False})
    return info


SHIM = Shim(
    since="0.32.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.model_executor.models.glm4_1v", FLAG)],
    actions=[
        *(Supply(f"{model}.{FLAG}", False) for model in MODELS),
        Wrap(
            "vllm.model_executor.models.registry:_LazyRegisteredModel.inspect_model_cls",
            after=without_promise,
        ),
    ],
)
