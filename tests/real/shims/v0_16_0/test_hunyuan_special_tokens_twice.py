from tests.real import pair
from tests.real.harness import proves


@proves(
    "hunyuan-special-tokens-twice",
    plugin="0.14.0rc1",
    vllm="0.16.0",
    fails_with="multiple values for keyword argument 'add_special_tokens'",
    caller="vLLM's renderer",
)
def test_hunyuans_processor_takes_the_renderers_tokenizer_arguments():
    from transformers import AutoTokenizer
    from vllm.renderers.params import TokenizeParams
    from vllm.transformers_utils.processors.hunyuan_vl import HunYuanVLProcessor
    from vllm.transformers_utils.processors.hunyuan_vl_image import HunYuanVLImageProcessor

    tokenizer = AutoTokenizer.from_pretrained(pair.tiny_model())
    tokenizer.add_special_tokens({"additional_special_tokens": ["<image>"]})
    # The processor looks up its markers at ids that only HunYuan's own vocabulary has.
    tokenizer.convert_ids_to_tokens = lambda _: "<image>"
    processor = HunYuanVLProcessor(HunYuanVLImageProcessor(), tokenizer)
    arguments = TokenizeParams(max_total_tokens=64).get_encode_kwargs()
    assert arguments["add_special_tokens"]
    ids = processor(text="hello", return_tensors="pt", **arguments)["input_ids"]
    assert ids.tolist() == [tokenizer.encode("hello", add_special_tokens=False)]
