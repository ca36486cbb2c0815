"""Plugin 0.35.0rc1 on vLLM 0.36.0."""

from functools import partial

from tests.real import harness, pair

proves = partial(harness.proves, plugin="0.35.0rc1", vllm="0.36.0")


@proves("encoder-hits-not-yet", fails_with="unexpected keyword argument 'new_cache_hits'")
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


@proves("distinct-specs-removed", fails_with="no attribute 'distinct_specs'")
def test_a_group_of_like_layers_has_their_layout():
    (group,) = pair.worker().model_runner.kv_cache_config.kv_cache_groups
    from vllm_ascend.core.kv_cache_compat import get_group_layout

    assert len(group.layer_names) == 2
    assert (get_group_layout(group).num_kv_heads, get_group_layout(group).head_size) == (2, 128)


@proves("lora-on-grouped-projections", fails_with="NotImplementedError")
def test_each_group_gets_its_own_part_of_a_tokens_adapter():
    import torch
    from vllm.lora.layers import LoRAMapping

    config = pair.engine_config(enable_lora=True, max_lora_rank=8, max_loras=2)
    with pair.one_rank(config):
        from vllm_ascend.lora.punica_npu import PunicaWrapperNPU

        wrapper = PunicaWrapperNPU(96, 4, "npu", lora_config=config.lora_config)
        wrapper.update_metadata(LoRAMapping((7, 0, 9), (7, 0, 9)), [7, 9], 2, 256)
        x, y = torch.randn(3, 2, 32), torch.randn(3, 2, 16)
        first, second = torch.randn(2, 2, 8, 32), torch.randn(2, 2, 16, 8)
        expected = y.clone()
        expected[::2] += torch.einsum("tgi,tgri,tgor->tgo", x[::2], first, second)
        wrapper.add_lora_grouped_linear(y, x, first, second)
    torch.testing.assert_close(y, expected, atol=1e-4, rtol=1e-4)
