from tests.real import pair
from tests.real.harness import proves


@proves("lora-on-grouped-projections", plugin="0.35.0rc1", vllm="0.36.0", fails_with="NotImplementedError")
def test_each_group_gets_its_own_part_of_a_tokens_adapter():
    import torch
    from vllm.lora.layers import LoRAMapping

    config = pair.engine_config(enable_lora=True, max_lora_rank=8, max_loras=2)
    with pair.one_rank(config):
        from vllm_ascend.lora.punica_npu import PunicaWrapperNPU

        wrapper = PunicaWrapperNPU(96, 4, "npu", lora_config=config.lora_config)
        wrapper.update_metadata(LoRAMapping((7, 0, 9), (7, 0, 9)), [7, 9], 2, 256)
        x, y = torch.randn(3, 2, 32), torch.randn(3, 2, 16)
        first, second = torch.randn(2, 2, 8, 32), torch.randn(2, 2, 16, 8)
        expected = y.clone()
        expected[::2] += torch.einsum("tgi,tgri,tgor->tgo", x[::2], first, second)
        wrapper.add_lora_grouped_linear(y, x, first, second)
    torch.testing.assert_close(y, expected, atol=1e-4, rtol=1e-4)
