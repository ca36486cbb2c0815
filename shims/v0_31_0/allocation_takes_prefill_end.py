"""Cache managers are told where a prefill ends, so that Mamba can skip the checkpoints of earlier chunks.

Left out, it counts as zero, and every chunk may keep its checkpoint as before.
"""

from ascend_compat import Adapt, Has, Shim

MANAGERS = [
    "vllm_ascend.patch.platform.patch_mamba_manager:AscendMambaManager",
    "vllm_ascend.models.glm5next.kv_cache:KpoolTailManager",
]

SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.v1.core.kv_cache_coordinator:KVCacheCoordinator.get_num_blocks_to_allocate", "prefill_end")
    ],
    actions=[
        Adapt(f"{manager}.get_num_blocks_to_allocate", drop={"prefill_end": lambda end: True})
        for manager in MANAGERS
    ],
)
