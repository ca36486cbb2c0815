from tests.real import pair
from tests.real.harness import on_pair, proves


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


def router_logits(router):
    """What the router makes of one bfloat16 input, and that product as bfloat16 and as float32 compute it."""
    import torch

    torch.manual_seed(0)
    x, weight = torch.randn(4, 128).bfloat16(), torch.randn(8, 128).bfloat16()
    router.weight.data.copy_(weight)
    return router(x)[0], x @ weight.T, x.float() @ weight.float().T


@on_pair(plugin="0.30.0rc2", vllm="0.30.0", shims=False)
@proves(
    "gate-linear-options", plugin="0.30.0rc2", vllm="0.31.0", fails_with="torch.float32 != torch.bfloat16"
)
def test_a_router_that_moved_computes_in_the_models_type_as_on_the_native_pair():
    import torch

    with pair.one_rank(pair.engine_config("qwen3-moe", dtype="bfloat16")):
        from vllm.model_executor.models.mixtral import MixtralMoE
        from vllm.model_executor.models.olmoe import OlmoeMoE

        torch.set_default_dtype(torch.bfloat16)  # as the model loader does
        for layer in (MixtralMoE, OlmoeMoE):
            got, in_bfloat16, _ = router_logits(layer(8, 2, 128, 128, prefix=layer.__name__).gate)
            torch.testing.assert_close(got, in_bfloat16, rtol=0, atol=0)


@on_pair(plugin="0.30.0rc2", vllm="0.31.0")
def test_deepseeks_router_stays_in_float32():
    import torch

    router = pair.worker("moe", dtype="bfloat16").get_model().model.layers[1].mlp.gate
    got, _, in_float32 = router_logits(router)
    torch.testing.assert_close(got, in_float32)
