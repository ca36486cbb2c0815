"""Kimi K3 and GLM-4V normalise their pixels on the device, and tell the processor to leave them raw.

The plugin's subclasses inherit the promise, and replace the code that keeps it.
"""

from ascend_compat import Has, Shim, Supply

FLAG = "supports_mm_device_do_normalize"

SHIM = Shim(
    since="0.32.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.model_executor.models.glm4_1v", FLAG)],
    actions=[
        Supply(f"vllm_ascend.models.kimi_k3:AscendKimiK3ForConditionalGeneration.{FLAG}", False),
        Supply(f"vllm_ascend.models.glm5next.model:Glm5NextForConditionalGeneration.{FLAG}", False),
    ],
)
