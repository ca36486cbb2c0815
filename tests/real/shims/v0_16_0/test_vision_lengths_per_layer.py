from tests.real import pair
from tests.real.harness import proves
from tests.real.shims.small_parts import vision_layer


@proves("vision-lengths-per-layer", plugin="0.15.0rc1", vllm="0.16.0", fails_with="assert False")
def test_a_full_attention_layer_does_not_inherit_the_first_layers_windows():
    import torch

    states = torch.rand(1, 4, 1, 64)
    with pair.one_rank():
        vision_layer(0)(states, states, states, cu_seqlens=torch.tensor([0, 2, 4]))
        whole = vision_layer(7)(states, states, states, cu_seqlens=torch.tensor([0, 4]))
    heads = states.transpose(1, 2)
    attended = torch.nn.functional.scaled_dot_product_attention(heads, heads, heads)
    assert torch.allclose(whole, attended.transpose(1, 2), atol=1e-5)
