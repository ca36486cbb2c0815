"""Several steps of the V2 runner's cache set-up lost arguments. The plugin has a copy of the old set-up."""

from typing import Any

from ascend_compat import (
    Adapt,
    Has,
    Lacks,
    Shim,
    Supply,
    UnsupportedError,
    Wrap,
)


def none_unless_asked(create: Any, *, enable_adaptive_verification: bool, **kwargs: Any) -> None:
    if enable_adaptive_verification:
        raise UnsupportedError("Adaptive verification needs vllm-ascend 0.35.0rc1 or later on this vLLM.")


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
        Wrap(
            "vllm.v1.worker.gpu.spec_decode.adaptive_verification:maybe_create_adaptive_verification_manager",
            around=none_unless_asked,
        ),
        Supply("vllm.v1.worker.utils:share_replayssm_ring_trackers", lambda names, layers, groups: None),
        Supply(
            "vllm.v1.worker.gpu.model_runner:GPUModelRunner.replayssm_block_copy_tensors",
            property(lambda runner: []),
        ),
    ],
    broken=["hybrid"],
)
