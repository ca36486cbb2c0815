"""What the scenarios do not show of the stand-in: that it refuses, and the cases that they do not reach."""

import pytest

from tests.real.harness import on_pair

standin = on_pair(plugin="0.14.0rc1", vllm="0.14.1", shims=False)


@standin
def test_what_is_not_implemented_raises():
    import torch_npu
    from torch_npu import npu_invented  # importable, as transformers needs

    with pytest.raises(NotImplementedError, match="npu_invented"):
        npu_invented()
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


@standin
def test_what_a_card_refuses_is_refused():
    import torch
    import torch_npu

    x = torch.ones(2, 1, 4)
    for call, message in [
        (
            lambda: torch_npu.npu_fused_infer_attention_score(
                x, x, x, input_layout="TND", sparse_mode=3, atten_mask=x.bool()
            ),
            "2048 by 2048",
        ),
        (lambda: torch_npu.npu_top_k_top_p(x[:, 0], k=torch.ones(2)), "int32 k"),
        (lambda: torch_npu.npu_quant_matmul(x, x, x), "int8"),
        (torch.accelerator.memory_stats, "not a DeviceAllocator"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            call()
    with pytest.raises(ImportError):
        from triton.experimental import gluon  # noqa: F401


@standin
def test_a_replay_sees_new_tensors_and_no_python():
    import torch

    x, factors, graph = torch.ones(2), [2.0], torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        y = (x * factors[0]).sum(0, keepdim=True)
    x.fill_(3)
    factors[0] = 100.0
    graph.replay()
    assert y.tolist() == [12]


@standin
def test_a_replay_waits_for_its_tasks_and_runs_them_as_updated():
    import torch
    import torch_npu

    values, out = torch.tensor([1.0, 3.0]).view(2, 1, 1), torch.zeros(1, 1, 1)
    graph, event, stream = torch.npu.NPUGraph(), torch.npu.ExternalEvent(), torch.npu.current_stream()
    query, lse = torch.zeros(1, 1, 1), torch.empty(1)

    def attend(length):
        lengths = {"actual_seq_lengths": [1], "actual_seq_lengths_kv": [length], "input_layout": "TND"}
        torch_npu.npu_fused_infer_attention_score.out(query, values, values, **lengths, out=[out, lse])

    with torch.npu.graph(graph):
        event.wait(stream)
        event.reset(stream)
        torch.npu.graph_task_group_begin(stream)
        attend(1)
        handle = torch.npu.graph_task_group_end(stream)
    graph.replay()
    torch.npu.graph_task_update_begin(stream, handle)
    attend(2)
    torch.npu.graph_task_update_end(stream)
    assert out.item() == 1
    event.record(stream)
    assert out.item() == 2
    graph.replay()
    with pytest.raises(RuntimeError, match="a card would hang"):
        graph.replay()


@on_pair(plugin="0.35.0rc1", vllm="0.35.0", shims=False)
def test_it_loads_beside_a_torchvision_that_defines_its_own_operators():
    """As a CPU build's extension does beside this CPU torch. The index has no such build, so we play it."""
    import os
    import subprocess
    import sys

    schema = "(Tensor dets, Tensor scores, float iou_threshold) -> Tensor"
    code = f"import torch; torch.library.define('torchvision::nms', {schema!r}); import torch_npu"
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"TORCH_DEVICE_BACKEND_AUTOLOAD": "0"}, check=True
    )
