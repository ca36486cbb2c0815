from tests.real import pair
from tests.real.harness import proves


@proves(
    "moe-without-shared-experts",
    plugin="0.14.0rc1",
    vllm="0.15.0",
    fails_with="'NoneType' object is not callable",
)
def test_qwen3_moe_matches_transformers(tmp_path):
    import torch
    from transformers import Qwen3MoeConfig, Qwen3MoeForCausalLM
    from vllm import SamplingParams

    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "moe_intermediate_size": 32, "vocab_size": 256, "head_dim": 16}
    counts = {"num_hidden_layers": 1, "num_attention_heads": 4, "num_key_value_heads": 2, "num_experts": 4}
    config = Qwen3MoeConfig(
        **sizes, **counts, num_experts_per_tok=2, norm_topk_prob=True, initializer_range=0.3
    )
    model = Qwen3MoeForCausalLM(config)
    model.save_pretrained(tmp_path)
    prompt = [3, 4, 5, 6]
    expected = model.generate(torch.tensor([prompt]), max_new_tokens=8, do_sample=False)[0, 4:].tolist()
    engine = pair.llm(model=str(tmp_path), skip_tokenizer_init=True)
    (output,) = engine.generate({"prompt_token_ids": prompt}, SamplingParams(max_tokens=8, temperature=0))
    assert list(output.outputs[0].token_ids) == expected
