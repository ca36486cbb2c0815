from types import SimpleNamespace

from tests.real import pair
from tests.real.harness import proves


@proves("offload-worker-owns-region", plugin="0.27.1rc1", vllm="0.28.0", fails_with="_mmap_region")
def test_the_offloading_worker_shuts_down():
    with pair.one_rank():
        from vllm_ascend.distributed.kv_transfer.kv_pool.kv_offload.native.cpu_npu import NPUOffloadingWorker

    worker, stopped = object.__new__(NPUOffloadingWorker), []
    worker._store_handler = worker._load_handler = SimpleNamespace(shutdown=lambda: stopped.append(True))
    worker.shutdown()
    assert stopped == [True, True]
