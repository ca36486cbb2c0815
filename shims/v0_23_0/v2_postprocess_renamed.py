"""The V2 runner no longer calls `postprocess`, in which the plugin's runner updates its token counts."""

from ascend_compat import Has, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

SHIM = Shim(
    since="0.23.0",
    plugins_from="0.21.0rc1",
    adapted_in="0.23.0rc1",
    upstream_pr=42187,
    when=[Has("vllm.v1.worker.gpu.model_runner:GPUModelRunner.postprocess_sampled")],
    actions=[REFUSE_V2],
    covers=[
        *CODE,
        "vllm.v1.worker.gpu.model_runner.GPUModelRunner.postprocess",
        "vllm.v1.worker.gpu.sample.sampler.compute_topk_logprobs",
        # Only V2's pipeline parallelism reads these, which the plugin's constructor does not set.
        "vllm.distributed.parallel_state.GroupCoordinator.group_ranks",
        "vllm.distributed.parallel_state.GroupCoordinator.torch_distributed_backend",
    ],
    broken=BROKEN,
)
