from tests.real.harness import proves


@proves(
    "transfer-result-dataclass",
    plugin="0.14.0rc1",
    vllm="0.16.0",
    fails_with="'tuple' object has no attribute 'job_id'",
)
def test_finished_offloads_are_transfer_results():
    import torch
    from vllm.v1.kv_offload.mediums import CPULoadStoreSpec, GPULoadStoreSpec
    from vllm.v1.kv_offload.worker.worker import OffloadingWorker
    from vllm_ascend.kv_offload.cpu_npu import CpuNpuOffloadingHandler

    handler = CpuNpuOffloadingHandler(16, 16, 4, gpu_caches={}, attn_backends={})
    handler.transfer_events[7] = torch.npu.Event()
    worker = OffloadingWorker()
    worker.register_handler(GPULoadStoreSpec, CPULoadStoreSpec, handler)
    assert [(each.job_id, each.success) for each in worker.get_finished()] == [(7, True)]
    assert worker.get_finished() == []
