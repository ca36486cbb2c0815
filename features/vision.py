"""A Qwen2.5-VL that is shown two images."""

from __future__ import annotations

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import GREEDY, Output, Trial


def run(trial: Trial) -> list[Output]:
    import numpy

    images = numpy.random.RandomState(0).randint(0, 256, (2, 84, 56, 3), "uint8")
    text = "Look: <|vision_start|><|image_pad|><|vision_end|> What is it?"
    outputs = trial.generate(
        [{"prompt": {"prompt": text, "multi_modal_data": {"image": image}}, **GREEDY} for image in images]
    )
    trial.require_output(outputs[0]["logprobs"] != outputs[1]["logprobs"], "the image changed nothing")
    return [{**output, "image": image.tolist()} for output, image in zip(outputs, images, strict=True)]


FEATURE = Feature(
    flag="a multimodal model",
    in_model=lambda model: model.is_multimodal_model,
    code=r"mm_encoder|_mm_|multimodal|encoder_acl|_vl\b",
    model="vision",
    engine={"limit_mm_per_prompt": {"image": 1, "video": 0}},
    run=run,
    evidence=[r"vllm_ascend\.ops\.mm_encoder_attention:forward"],
)
