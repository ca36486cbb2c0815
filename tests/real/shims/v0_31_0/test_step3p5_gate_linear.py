from tests.real import pair
from tests.real.harness import proves


@proves("step3p5-gate-linear", plugin="0.30.0rc2", vllm="0.31.0", fails_with="FP32ReplicatedLinear")
def test_the_step3p5_router_computes_in_float32():
    import torch

    with pair.one_rank():
        from vllm_ascend.patch.worker.patch_step3p5 import FP32ReplicatedLinear

        gate = FP32ReplicatedLinear(
            4, 2, bias=False, quant_config=None, params_dtype=torch.float32, prefix="g"
        )
        gate.weight.data.fill_(1 + 2**-12)
        assert gate(torch.ones(1, 4, dtype=torch.bfloat16))[0].tolist() == [[4 + 2**-10] * 2]
