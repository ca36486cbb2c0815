"""What the scenarios do not show of the stand-in: that it refuses, and the cases that they do not reach."""

import pytest

from tests.real.harness import on_pair

standin = on_pair(plugin="0.14.0rc1", vllm="0.14.1", shims=False)


@standin
def test_what_is_not_implemented_raises():
    import torch
    import torch_npu
    from torch_npu import npu_quant_matmul  # importable, as transformers needs

    x = torch.ones(2, 1, 4)
    attention = torch_npu.npu_fused_infer_attention_score
    for call, message in [
        (lambda: npu_quant_matmul(x, x), "npu_quant_matmul"),
        (lambda: attention(x, x, x, input_layout="BSH"), "input_layout='BSH'"),
        (lambda: attention(x, x, x, input_layout="TND", sparse_mode=4), "sparse_mode=4"),
        (lambda: attention(x, x, x, input_layout="TND", antiquant_scale=x), "antiquant_scale=Tensor"),
        (lambda: torch.ops._C_ascend.bgmv_expand(x), "bgmv_expand"),
        (torch.npu.NPUGraph, "graph capture"),
    ]:
        with pytest.raises(NotImplementedError, match=message):
            call()
    with pytest.raises(TypeError, match="pse_shift"):
        attention(x, x, x, pse_shift=x)
    assert not hasattr(torch_npu, "invented")


@standin
def test_sending_a_tensor_to_the_device_copies_it_in_any_thread():
    from concurrent.futures import ThreadPoolExecutor

    import torch

    host = torch.zeros(2)
    sent = [host.to("npu:0"), host.npu(), ThreadPoolExecutor().submit(lambda: host.to(device="npu")).result()]
    host += 1
    assert [tensor.tolist() for tensor in sent] == [[0, 0]] * 3


@standin
def test_a_negative_slot_writes_nothing():
    import torch
    import torch_npu

    cache, rows = torch.zeros(2, 2, 1, 1), torch.tensor([5.0, 6.0]).view(2, 1, 1)
    torch_npu._npu_reshape_and_cache(rows, rows, cache, cache.clone(), torch.tensor([2, -1]))
    assert cache.flatten().tolist() == [0, 0, 5, 0]


@standin
def test_two_ranks_of_experts_add_up_to_all_of_them():
    import torch
    import torch_npu

    torch.manual_seed(0)
    x, weight, probs = torch.randn(5, 3), torch.randn(4, 3, 2), torch.rand(5, 2)
    chosen = torch.rand(5, 4).topk(2).indices

    def rank(first, last):
        tokens, rows, counts, _ = torch_npu.npu_moe_init_routing_v2(
            x,
            chosen,
            expert_num=4,
            expert_tokens_num_type=1,
            expert_tokens_num_flag=True,
            active_expert_range=[first, last],
        )
        (out,) = torch_npu.npu_grouped_matmul(
            [tokens], [weight[first:last]], group_list=counts, split_item=2, group_type=0, group_list_type=1
        )
        return torch_npu.npu_moe_token_unpermute(out, rows, probs)

    expected = torch.einsum("ti,tkio,tk->to", x, weight[chosen], probs)
    torch.testing.assert_close(rank(0, 2) + rank(2, 4), expected)


@standin
def test_it_can_be_imported_before_torch():
    import subprocess
    import sys

    subprocess.run([sys.executable, "-c", "import torch_npu, torch; torch.ones(1, device='npu')"], check=True)
