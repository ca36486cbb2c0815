"""EPLB was rebuilt without the steps that the plugin patches, and has no default policy."""

from ascend_compat import Adapt, Has, Lacks, Omit, Shim

SHIM = Shim(
    since="0.35.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.v1.kv_cache_interface:KVCacheLayerConfig"),
        Lacks("vllm.distributed.eplb.eplb_state:_move_to_workspace"),
    ],
    actions=[
        Omit("vllm_ascend.patch.platform.patch_eplb", "--enable-eplb"),
        Adapt(
            "vllm_ascend.distributed.eplb.policy.factory:create_eplb_policy",
            convert={"policy": lambda name: name or "default"},
        ),
    ],
    broken=["eplb"],
)
