"""One real rank among simulated peers."""

from dataclasses import replace

import pytest

from ascend_compat.verify import judge
from ascend_compat.verify.environment import environment
from ascend_compat.verify.feature_plan import FeaturePlan
from ascend_compat.verify.launch import Launcher, new_log
from tests.real.harness import on_pair


@on_pair(plugin="0.23.0.post1", vllm="0.23.0", shims=False)
def test_peers_answer_as_if_they_held_the_same_data():
    import torch
    import torch.distributed as dist
    from torch_npu import opaque, peers

    peers.simulate()
    dist.init_process_group("hccl", world_size=64, rank=0)
    group = dist.new_group([0, 16, 32], backend="hccl")
    assert (dist.get_world_size(), dist.get_process_group_ranks(group)) == (64, [0, 16, 32])

    gathered = torch.empty(6)
    dist.all_gather_into_tensor(gathered, torch.tensor([1.0, 2.0]), group=group)
    assert gathered.tolist() == [1, 2] * 3

    received = torch.empty(6)
    dist.all_to_all_single(received, torch.arange(5.0), [2, 2, 2], [2, 0, 3], group=group)
    assert received.tolist() == [0, 1] * 3

    table, total, largest = torch.tensor([[7, 0, 0], [1, 0, 0]]), torch.tensor([2]), torch.tensor([2])
    dist.all_reduce(table, group=group)
    dist.all_reduce(total, group=group)
    dist.all_reduce(largest, dist.ReduceOp.MAX, group=group)
    assert (table.tolist(), total.item(), largest.item()) == ([[7, 7, 7], [1, 1, 1]], 6, 2)

    large = torch.full((4,), 60000, dtype=torch.float16)
    dist.all_reduce(large)
    assert large.isfinite().all()

    objects = [None] * 3
    dist.all_gather_object(objects, {"rank": 0}, group=group)
    assert objects == [{"rank": 0}] * 3
    assert opaque.calls


@pytest.mark.real
@pytest.mark.parametrize(("plugin", "vllm"), [("0.23.0.post1", "0.23.0"), ("0.35.0rc1", "0.36.0")])
def test_a_spawned_server_of_64_ranks_runs_one_worker(plugin, vllm):
    env = environment(plugin, vllm)
    pair = Launcher(env, {"VLLM_WORKER_MULTIPROC_METHOD": "spawn"}, new_log(env, "peers"))
    job = FeaturePlan(pair, ["mc2"]).job(pair)
    ranks = {"tensor_parallel_size": 4, "data_parallel_size": 16, "enable_expert_parallel": False}
    records = pair.launch(replace(job, kind="server", engine={**job.engine, **ranks})).records
    assert isinstance(records["mc2"], dict), records["mc2"]
    judge.witnessed(records["mc2"], 1, [r"torch_npu\.peers:_sum"], 96)
