from tests.real import pair
from tests.real.harness import proves


@proves("offload-chunks-ahead", plugin="0.28.0rc1", vllm="0.29.0", fails_with="num_chunks")
def test_the_offloading_worker_is_sized_in_blocks():
    with pair.one_rank():
        from vllm_ascend.distributed.kv_transfer.kv_pool.kv_offload.native import npu

    spec = object.__new__(npu.NPUOffloadingSpec)
    spec.num_blocks, spec.blocks_per_chunk = 7, 1
    npu.NPUOffloadingWorker = dict
    assert 7 in spec.create_worker(None).values()
