from tests.real import pair
from tests.real.harness import proves
from tests.real.shims.small_parts import vision_layer


@proves(
    "encoder-attention-sequence-lengths", plugin="0.15.0rc1", vllm="0.17.0", fails_with="sequence_lengths"
)
def test_vision_attention_takes_what_qwen_sends():
    import torch

    states = torch.rand(1, 1, 1, 64)
    with pair.one_rank():
        assert torch.allclose(vision_layer(0)(states, states, states, sequence_lengths=None), states)
