"""The V2 sampler calls compute_topk_scores, so the plugin's replacement for the old kernel is never used."""

from ascend_compat import Has, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

V2 = "vllm.v1.worker.gpu"

SHIM = Shim(
    since="0.26.0",
    plugins_from="0.25.1rc1",
    adapted_in="0.26.0rc1",
    upstream_pr=47680,
    when=[Has(f"{V2}.sample.logprob:compute_topk_scores")],
    actions=[REFUSE_V2],
    covers=[
        *CODE,
        f"{V2}.block_table.BlockTables.compute_slot_mappings",
        f"{V2}.sample.prompt_logprob.compute_topk_logprobs",
        f"{V2}.sample.sampler.compute_topk_logprobs",
        f"{V2}.spec_decode.autoregressive.cudagraph_utils.SpeculatorCudaGraphManager.capture",
        f"{V2}.spec_decode.rejection_sampler.compute_topk_logprobs",
    ],
    broken=BROKEN,
)
