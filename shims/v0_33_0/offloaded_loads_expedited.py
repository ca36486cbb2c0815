"""A load of offloaded KV blocks that a step waits for may now ask to pass the loads before it.

The plugin's worker has one queue. The step waits for its load either way, so only the order differs.
"""

from ascend_compat import Adapt, Has, Shim

WORKER = "vllm_ascend.distributed.kv_transfer.kv_pool.kv_offload.native.cpu_npu:NPUOffloadingWorker"

SHIM = Shim(
    since="0.33.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.v1.kv_offload.base:OffloadingWorker.submit_load", "expedited")],
    actions=[Adapt(f"{WORKER}.submit_load", drop={"expedited": lambda value: True})],
)
