from tests.real import pair
from tests.real.harness import proves


@proves("mla-prepares-own-weights", plugin="0.14.0rc1", vllm="0.16.0", fails_with="W_UK_T")
def test_the_mla_back_end_gets_its_weights():
    layer = pair.worker("moe").get_model().model.layers[0].self_attn
    impl = layer.mla_attn.mla_attn.impl
    assert impl.W_UK_T.shape == (impl.num_heads, impl.qk_nope_head_dim, impl.kv_lora_rank)
