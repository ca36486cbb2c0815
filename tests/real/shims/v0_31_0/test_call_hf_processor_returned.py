from types import SimpleNamespace

from tests.real import pair
from tests.real.harness import proves


@proves(
    "call-hf-processor-returned",
    plugin="0.30.0rc2",
    vllm="0.31.0",
    fails_with="missing 2 required positional arguments",
)
def test_deepseek_v4_images_reach_the_transformers_processor():
    with pair.one_rank():
        from vllm_ascend.models.deepseek_v4.mm_preprocess import DeepseekV4VLMultiModalProcessor

    processor = object.__new__(DeepseekV4VLMultiModalProcessor)
    context = SimpleNamespace(call_hf_processor=lambda *sent: sent)
    processor.info = SimpleNamespace(ctx=context, get_hf_processor=lambda: "theirs")
    assert processor._call_hf_processor({"images": [1]}, {}) == ("theirs", {"images": [1]}, {})
