"""Gemma 4 normalises its pixels on the device, and can spread images over the ranks.

The plugin's subclass inherits both promises, and replaces the constructor that prepares for them.
"""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

MODEL = "vllm_ascend.models.gemma4_mm:AscendGemma4ForConditionalGeneration"


def finish_constructor(result: None, model: Any, *, vllm_config: Any, prefix: str = "") -> None:
    from vllm.model_executor.layers.fusion.mm_input_norm import build_mm_input_norm

    model.vision_input_norm = build_mm_input_norm(vllm_config.model_config)
    model.use_data_parallel = model.multimodal_config.mm_encoder_tp_mode == "data"


SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.model_executor.models.gemma4_mm", "vision_input_norm"),
        Lacks(MODEL, "vision_input_norm"),
    ],
    actions=[Wrap(f"{MODEL}.__init__", after=finish_constructor)],
    covers=[MODEL.replace(":", ".")],
)
