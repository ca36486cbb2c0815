"""CPU offloading was rebuilt around flat views of the KV cache, which the plugin's handler cannot copy."""

from ascend_compat import Has, Lacks, Moved, Option, Refuse, Shim

OFFLOAD = "vllm.v1.kv_offload"
FEATURE = "KV offloading with NPUOffloadingSpec"

SHIM = Shim(
    since="0.19.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.19.1rc1",
    upstream_pr=37874,
    when=[Has(f"{OFFLOAD}.cpu.manager"), Lacks(f"{OFFLOAD}.lru_manager")],
    actions=[
        Moved(f"{OFFLOAD}.backends.cpu", to=[]),
        Moved(f"{OFFLOAD}.lru_manager", to=[]),
        Refuse(f"{OFFLOAD}.backends.cpu:CPUBackend", FEATURE),
        Refuse(f"{OFFLOAD}.lru_manager:LRUOffloadingManager", FEATURE),
        Refuse("vllm_ascend.kv_offload.npu:NPUOffloadingSpec.__init__", FEATURE),
    ],
    covers=[f"{OFFLOAD}.spec.OffloadingSpec.get_handlers"],
    broken=[Option("kv_transfer_config.kv_connector_extra_config.spec_name", "NPUOffloadingSpec")],
)
