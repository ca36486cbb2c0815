from unittest import mock

from tests.real import pair
from tests.real.harness import proves
from tests.real.shims.moe_parts import assert_same_output
from tests.real.shims.refusal import unless_refused


@proves("alibi-ignored", plugin="0.35.0rc1", vllm="0.35.0", fails_with="wrong output")
@proves("alibi-ignored", plugin="0.13.0", vllm="0.13.0", fails_with="wrong output")
def test_bloom_is_refused(tmp_path):
    import torch
    from transformers import BloomConfig, BloomForCausalLM

    torch.manual_seed(0)
    config = BloomConfig(vocab_size=256, hidden_size=512, n_head=4, n_layer=2, initializer_range=0.08)
    model = BloomForCausalLM(config).eval()
    model.save_pretrained(tmp_path)

    if engine := unless_refused("alibi", pair.llm, model=str(tmp_path), skip_tokenizer_init=True):
        assert_only_the_bias_is_missing(engine, model)
        assert_same_output(engine, model)


def assert_only_the_bias_is_missing(engine, model):
    build = model.transformer.build_alibi_tensor
    with mock.patch.object(model.transformer, "build_alibi_tensor", lambda *a, **k: build(*a, **k) * 0):
        try:
            assert_same_output(engine, model)
        except AssertionError:
            raise RuntimeError("the output also differs from that of a model with no bias") from None
