"""Two kernels of the V2 rejection sampler were renamed. Every worker of the plugin imports them."""

from ascend_compat import Has, Moved, Shim

KERNELS = "vllm.v1.worker.gpu.spec_decode.rejection_sampler_utils"

SHIM = Shim(
    since="0.25.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=46781,
    when=[Has(f"{KERNELS}:_compute_global_logsumexp")],
    actions=[
        Moved(f"{KERNELS}:_compute_block_stats_kernel", to=f"{KERNELS}:_compute_local_logits_stats_kernel"),
        Moved(f"{KERNELS}:_compute_global_lse", to=f"{KERNELS}:_compute_global_logsumexp"),
    ],
)
