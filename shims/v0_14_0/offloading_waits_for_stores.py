"""An offloading handler must be able to wait for its copies, which the plugin's cannot.

Without the wait, a preempted request's blocks could be overwritten before they are saved.
"""

from ascend_compat import Has, Option, Refuse, Shim

FEATURE = "KV offloading with NPUOffloadingSpec"

SHIM = Shim(
    since="0.14.0",
    until="0.25.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.14.0rc1",
    upstream_pr=29870,
    when=[Has("vllm.v1.kv_offload.worker.worker:OffloadingHandler.wait")],
    actions=[Refuse("vllm_ascend.kv_offload.npu:NPUOffloadingSpec.__init__", FEATURE)],
    covers=["vllm_ascend.kv_offload"],
    broken=[Option("kv_transfer_config.kv_connector_extra_config.spec_name", "NPUOffloadingSpec")],
)
