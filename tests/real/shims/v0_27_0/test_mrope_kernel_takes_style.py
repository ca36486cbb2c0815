from tests.real import pair
from tests.real.harness import proves


@proves("mrope-kernel-takes-style", plugin="0.26.0rc1", vllm="0.27.1", fails_with="is_neox_style")
def test_the_plugins_layer_rotates_as_vllms_does():
    import torch

    with pair.one_rank():
        from vllm_ascend.ops.rotary_embedding import AscendMRotaryEmbedding

        rope = AscendMRotaryEmbedding(8, 8, 16, 100.0, True, torch.float32, [2, 1, 1])
    positions, query = torch.tensor([[1], [2], [3]]), torch.arange(8.0).view(1, 8)
    turned = rope.forward_triton(positions, query.clone(), query.clone())
    torch.testing.assert_close(turned, rope.forward_native(positions, query, query))
