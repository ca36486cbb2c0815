"""The V2 runner's batch gained `is_padding`, one of many changes that the plugin's V2 runner is tied to."""

from ascend_compat import Has, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

SHIM = Shim(
    since="0.25.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.25.1rc1",
    upstream_pr=46428,
    when=[Has("vllm.v1.worker.gpu.input_batch:InputBatch.is_padding")],
    actions=[REFUSE_V2],
    covers=[
        *CODE,
        "vllm.v1.worker.gpu.input_batch.InputBatch",
        "vllm.v1.worker.gpu.sample.sampler.compute_topk_logprobs",
    ],
    broken=BROKEN,
)
