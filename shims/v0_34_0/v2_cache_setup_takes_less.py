"""Several steps of the V2 runner's cache set-up lost arguments. The plugin has a copy of the old set-up."""

from ascend_compat import Adapt, Has, Lacks, Shim, Supply

SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Lacks("vllm.v1.worker.gpu_model_runner"), Has("vllm.v1.worker.gpu.attn_utils:bind_kv_caches")],
    actions=[
        Adapt(
            "vllm.config.compilation:CompilationConfig.resolve_cudagraph_mode_and_sizes",
            drop={"use_v2_model_runner": True},
        ),
        Supply("vllm.v1.worker.utils:share_replayssm_ring_trackers", lambda names, layers, groups: None),
        Supply(
            "vllm.v1.worker.gpu.model_runner:GPUModelRunner.replayssm_block_copy_tensors",
            property(lambda runner: []),
        ),
    ],
    broken=["hybrid"],
)
