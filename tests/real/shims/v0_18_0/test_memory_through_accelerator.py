from tests.real import pair
from tests.real.harness import proves


@proves("memory-through-accelerator", plugin="0.17.0rc1", vllm="0.18.0", fails_with="DeviceAllocator")
def test_the_workers_memory_snapshot_asks_torch_npu():
    import torch

    torch.npu.memory_reserved = lambda device=None: 12345  # the stand-in's is always 0
    assert pair.worker().init_snapshot.torch_memory == 12345
