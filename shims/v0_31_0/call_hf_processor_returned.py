"""Multimodal processors have a `_call_hf_processor` again, with other arguments than it once had.

That wakes an override of the plugin's that nothing had called since the old method went.
"""

from typing import Any

from ascend_compat import Has, Shim, Wrap


def inherited(override: Any, processor: Any, *args: Any, **kwargs: Any) -> Any:
    from vllm.multimodal.processing.processor import BaseMultiModalProcessor

    return BaseMultiModalProcessor._call_hf_processor(processor, *args, **kwargs)


SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.multimodal.processing.processor:BaseMultiModalProcessor._call_hf_processor", "hf_data")],
    actions=[
        Wrap(
            "vllm_ascend.models.deepseek_v4.mm_preprocess:DeepseekV4VLMultiModalProcessor._call_hf_processor",
            around=inherited,
        )
    ],
    covers=["vllm.multimodal.processing.processor.BaseMultiModalProcessor._call_hf_processor"],
)
