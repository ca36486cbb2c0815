from tests.real.harness import proves


@proves(
    "transfer-result-dataclass",
    plugin="0.14.0rc1",
    vllm="0.16.0",
    fails_with="'tuple' object has no attribute 'job_id'",
)
def test_the_offloading_connector_sees_a_finished_load():
    import torch
    from vllm.distributed.kv_transfer.kv_connector.v1.offloading_connector import OffloadingConnectorWorker
    from vllm.v1.kv_offload.mediums import CPULoadStoreSpec, GPULoadStoreSpec
    from vllm_ascend.kv_offload.cpu_npu import CpuNpuOffloadingHandler

    handler = CpuNpuOffloadingHandler(16, 16, 4, gpu_caches={}, attn_backends={})
    handler.transfer_events[7] = torch.npu.Event()
    connector = OffloadingConnectorWorker(spec=None)
    connector.worker.register_handler(CPULoadStoreSpec, GPULoadStoreSpec, handler)
    connector._jobs[7], connector._load_job["a"] = ("a", False), 7
    assert connector.get_finished(set()) == (set(), {"a"})
    assert connector.get_finished(set()) == (set(), set())
