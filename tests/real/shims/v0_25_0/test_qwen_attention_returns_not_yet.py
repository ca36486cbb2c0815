from tests.real import pair
from tests.real.harness import proves


@proves("qwen-attention-returns-not-yet", plugin="0.24.0rc1", vllm="0.25.1", fails_with="was not written")
def test_qwen3_next_attention_writes_where_vllms_layer_reads():
    import torch
    from transformers import Qwen3NextConfig

    with pair.one_rank():
        from vllm.model_executor.models.qwen3_next import Qwen3NextAttention

        sizes = Qwen3NextConfig(hidden_size=16, num_attention_heads=1, num_key_value_heads=1, head_dim=128)
        layer = Qwen3NextAttention(sizes, prefix="model.layers.0.self_attn")
        for weight in layer.parameters():
            torch.nn.init.normal_(weight)
        layer.rotary_emb.forward = lambda positions, q, k: (q, k)
        layer.q_norm = layer.k_norm = torch.nn.Identity()  # the stand-in lacks their operator
        layer.attn.forward = lambda q, k, v: v  # what one token attends to, without a cache
        output = torch.full((1, 16), torch.nan)
        layer(hidden_states=torch.ones(1, 16), output=output, positions=torch.tensor([0]))
    assert layer.forward.__module__.startswith("vllm_ascend")
    assert output.isfinite().all(), "the buffer was not written"
