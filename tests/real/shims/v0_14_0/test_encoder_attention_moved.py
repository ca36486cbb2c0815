from tests.real import pair
from tests.real.harness import proves


@proves(
    "encoder-attention-moved",
    plugin="0.13.0",
    vllm="0.14.1",
    fails_with=r"No module named 'vllm.attention.layers'",
)
def test_the_plugins_encoder_attention_replaces_vllms():
    from vllm.model_executor.layers.attention.mm_encoder_attention import MMEncoderAttention

    with pair.one_rank():
        assert type(MMEncoderAttention(4, 16)).__name__ == "AscendMMEncoderAttention"
