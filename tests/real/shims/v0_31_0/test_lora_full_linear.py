from tests.real import pair
from tests.real.harness import proves


@proves("lora-full-linear", plugin="0.30.0rc2", vllm="0.31.0", fails_with="abstract")
def test_a_lora_head_replaces_the_scores_of_its_own_rows():
    import torch

    with pair.one_rank():
        from vllm_ascend.lora.punica_npu import PunicaWrapperNPU

        wrapper = PunicaWrapperNPU(8, 4, "cpu")
    wrapper._sampler_indices[:3] = torch.tensor([1, -1, 0])
    wrapper.indices_len[1] = 3
    x, y, heads, biases = torch.randn(3, 4), torch.zeros(3, 2), torch.randn(2, 1, 2, 4), torch.randn(2, 2)
    wrapper.apply_lora_full_linear(y, x, heads, biases, torch.tensor([False, True]))
    torch.testing.assert_close(y[0], heads[1, 0] @ x[0] + biases[1])
    assert not y[1:].any()
