"""The CPU offloading worker now releases its shared memory as it shuts down. The plugin's holds none."""

from ascend_compat import Has, Shim, Supply

SHIM = Shim(
    since="0.28.0",
    until="0.36.0",
    plugins_from="0.27.1rc1",
    adapted_in="0.28.0rc1",
    when=[Has("vllm.v1.kv_offload.cpu.gpu_worker:CPUOffloadingWorker", "self._mmap_region")],
    actions=[
        Supply(
            "vllm_ascend.distributed.kv_transfer.kv_pool.kv_offload.native.cpu_npu:NPUOffloadingWorker._mmap_region",
            None,
        )
    ],
)
