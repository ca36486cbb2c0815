from tests.real import pair
from tests.real.harness import proves


@proves("gate-linear-options", plugin="0.30.0rc2", vllm="0.31.0", fails_with="return_bias")
def test_a_router_can_return_its_logits_alone():
    import torch

    with pair.one_rank():
        from vllm.model_executor.layers.fused_moe.router.gate_linear import GateLinear

        x = torch.randn(2, 4)
        gate = GateLinear(4, 3, bias=True, return_bias=False, prefix="gate")
        gate.weight.data.normal_()
        gate.bias.data.normal_()
        torch.testing.assert_close(gate(x), x @ gate.weight.T + gate.bias)
        assert GateLinear(4, 3, quant_config=None, params_dtype=torch.half).weight.dtype == torch.float32
