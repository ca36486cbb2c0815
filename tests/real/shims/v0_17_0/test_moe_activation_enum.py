from tests.real import pair
from tests.real.harness import proves


@proves("moe-activation-enum", plugin="0.16.0rc1", vllm="0.17.0", fails_with="assert False")
def test_gpt_oss_gets_its_own_activation():
    import torch

    with pair.one_rank():
        from vllm.model_executor.layers.fused_moe.activation import MoEActivation
        from vllm_ascend.ops.fused_moe.moe_mlp import unquant_apply_mlp

    inputs = torch.rand(3, 8), torch.rand(1, 16, 8), torch.rand(1, 8, 8), torch.tensor([3])
    named = unquant_apply_mlp(*inputs, activation="swigluoai")
    assert not torch.allclose(named, unquant_apply_mlp(*inputs, activation="silu"))
    assert torch.equal(named, unquant_apply_mlp(*inputs, activation=MoEActivation.SWIGLUOAI))
