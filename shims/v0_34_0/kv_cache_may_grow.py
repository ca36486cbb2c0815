"""On CUDA the KV cache can grow after it is allocated. The plugin's copy of its set-up cannot."""

from ascend_compat import Adapt, Has, Shim, Supply

RUNNER = "vllm.v1.worker.gpu.model_runner:GPUModelRunner"

SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(f"{RUNNER}.initialize_kv_cache", "extensible")],
    actions=[
        Supply(f"{RUNNER}.extensible_kv_cache", None),
        Adapt(
            "vllm_ascend.worker.v2.attn_utils:allocate_kv_cache_main",
            drop={"allocate": None},
            feature="--enable-extensible-kv-cache",
        ),
    ],
)
