from tests.real import pair
from tests.real.harness import proves


@proves(
    "encoder-hits-not-yet",
    plugin="0.35.0rc1",
    vllm="0.36.0",
    fails_with="unexpected keyword argument 'new_cache_hits'",
)
def test_the_recompute_scheduler_prefills_an_image_in_chunks():
    import numpy
    from vllm import SamplingParams

    module = "ascend_compat.verify.inside.connector"
    engine = pair.llm(
        "vision",
        limit_mm_per_prompt={"image": 1, "video": 0},
        additional_config={"recompute_scheduler_enable": True},
        kv_transfer_config={
            "kv_connector": "BlockStore",
            "kv_connector_module_path": module,
            "kv_role": "kv_consumer",
        },
    )
    text = "x" * 100 + "<|vision_start|><|image_pad|><|vision_end|>"
    prompt = {"prompt": text, "multi_modal_data": {"image": numpy.zeros((56, 56, 3), "uint8")}}
    (answer,) = engine.generate(prompt, SamplingParams(max_tokens=2, ignore_eos=True))
    assert len(answer.outputs[0].token_ids) == 2
