"""The plugin expects to share ReplaySSM's trackers when it binds KV caches, which comes a release later."""

from ascend_compat import Gate, Has, Lacks, Shim

SHIM = Shim(
    since="0.29.0",
    until="0.30.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.29.0rc1",
    when=[
        Has("vllm.v1.attention.ops.pcp"),
        Has("vllm.config.model:ModelConfig.uses_xdrope_dim"),
        Lacks("vllm.v1.worker.utils", "share_replayssm_ring_trackers"),
    ],
    actions=[Gate("0.28.0", within="vllm_ascend.patch.worker.patch_bind_kv_cache")],
)
