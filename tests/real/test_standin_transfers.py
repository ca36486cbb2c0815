"""What the features do not show of the stand-in's transfer libraries: that they refuse what real ones do."""

import pytest

from tests.real.harness import on_pair

standin = on_pair(plugin="0.14.0rc1", vllm="0.14.1", shims=False)


@standin
def test_mooncake_reads_only_within_registered_memory():
    import torch
    from mooncake.engine import TransferEngine

    engine, source, target = (
        TransferEngine(),
        torch.arange(8, dtype=torch.uint8),
        torch.zeros(8, dtype=torch.uint8),
    )
    engine.initialize("127.0.0.1", "P2PHANDSHAKE", "ascend", "")
    engine.register_memory(source.data_ptr(), 6)
    engine.register_memory(target.data_ptr(), 8)

    def read(offset, size):
        session = f"127.0.0.1:{engine.get_rpc_port()}"
        engine.batch_transfer_sync_read(
            session, [target.data_ptr() + 1], [source.data_ptr() + offset], [size]
        )

    with pytest.raises(RuntimeError, match="not registered"):
        read(4, 3)
    read(4, 2)
    assert target.tolist() == [0, 4, 5, 0, 0, 0, 0, 0]


@standin
def test_the_store_gives_back_an_object_only_whole():
    import torch
    from mooncake.engine import TransferEngine
    from mooncake.store import MooncakeDistributedStore, ReplicateConfig

    store, memory = MooncakeDistributedStore(), torch.arange(8, dtype=torch.uint8)
    start = memory.data_ptr()
    TransferEngine().register_memory(start, 8)
    store.batch_put_from_multi_buffers(["block"], [[start + 3, start]], [[1, 2]], ReplicateConfig())
    assert store.batch_is_exist(["block", "other"]) == [1, 0]
    with pytest.raises(RuntimeError, match="room for 2 bytes"):
        store.batch_get_into_multi_buffers(["block"], [[start + 5]], [[2]])
    assert store.batch_get_into_multi_buffers(["block"], [[start + 5]], [[3]]) == [3]
    assert memory.tolist() == [0, 1, 2, 3, 4, 3, 0, 1]


@on_pair(plugin="0.30.0rc2", vllm="0.30.0", shims=False)
def test_a_stateless_group_sends_and_meets_at_a_barrier_on_the_card():
    from concurrent.futures import ThreadPoolExecutor

    import torch
    import torch.distributed as dist
    from torch_npu._C._distributed_c10d import ProcessGroupHCCL

    store = dist.HashStore()

    def take_part(rank):
        group, kind = dist.ProcessGroup(store, rank, 2), dist.ProcessGroup.BackendType.CUSTOM
        group._set_default_backend(kind)
        group._register_backend(torch.device("npu"), kind, ProcessGroupHCCL(store, rank, 2, None))
        weight = torch.full([2], rank, device="npu")
        (group.send if rank else group.recv)([weight], 1 - rank, 0).wait()
        dist.barrier(group=group, device_ids=[0])
        return weight.tolist()

    assert list(ThreadPoolExecutor(2).map(take_part, (0, 1))) == [[1, 1], [1, 1]]
