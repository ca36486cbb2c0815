from tests.real import pair
from tests.real.harness import proves


@proves(
    "encoder-attention-multimodal-config",
    plugin="0.14.0rc1",
    vllm="0.15.0",
    fails_with="unexpected keyword argument 'multimodal_config'",
)
def test_the_plugins_encoder_attention_is_built():
    with pair.one_rank():
        from vllm.model_executor.layers.attention.mm_encoder_attention import MMEncoderAttention

        layer = MMEncoderAttention(num_heads=4, head_size=16)
    assert (type(layer).__name__, layer.num_heads) == ("AscendMMEncoderAttention", 4)
