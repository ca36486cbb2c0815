from tests.real import pair
from tests.real.harness import proves
from tests.real.shims.moe_parts import assert_same_output
from tests.real.shims.refusal import unless_refused


@proves("attention-soft-cap-ignored", plugin="0.35.0rc1", vllm="0.35.0", fails_with="wrong output")
def test_gemma_2_is_refused(tmp_path):
    import torch
    from transformers import AutoModelForCausalLM, Gemma2Config

    torch.manual_seed(0)
    sizes = {"vocab_size": 256, "hidden_size": 128, "intermediate_size": 128, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 1, "num_key_value_heads": 1, "head_dim": 128}
    # A small cap stands for the large scores of a trained model.
    config = Gemma2Config(**sizes, **heads, attn_logit_softcapping=0.5, initializer_range=0.2)
    model = AutoModelForCausalLM.from_config(config, attn_implementation="eager").eval()
    model.save_pretrained(tmp_path)

    options = {"model": str(tmp_path), "skip_tokenizer_init": True, "dtype": "float32"}
    if engine := unless_refused("attention-soft-cap", pair.llm, **options):
        assert_only_the_cap_is_missing(engine, model)
        assert_same_output(engine, model)


def assert_only_the_cap_is_missing(engine, model):
    layers = [layer.self_attn for layer in model.model.layers]
    for layer in layers:
        layer.attn_logit_softcapping = None
    try:
        assert_same_output(engine, model)
    except AssertionError:
        raise RuntimeError("the output also differs from that of a model with no cap") from None
    for layer in layers:
        layer.attn_logit_softcapping = model.config.attn_logit_softcapping
