"""The V2 sampler asks for chosen tokens' log-probabilities. The plugin switches its V2 patches on here."""

from ascend_compat import Adapt, Has, Shim


def _unread(value: object) -> bool:
    """vLLM reads these only where `max_per_req_token_ids` is not 0."""
    return True


SHIM = Shim(
    since="0.24.0",
    until="0.26.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=40559,
    when=[
        Has("vllm.v1.worker.gpu.sample.logprob:compute_topk_logprobs", "max_per_req_token_ids"),
        Has("vllm.model_executor.layers.fused_moe.routed_experts"),
    ],
    actions=[
        Adapt(
            "vllm_ascend.worker.v2.sample.logprob:compute_topk_logprobs",
            drop={
                "max_per_req_token_ids": 0,
                "logprob_token_ids_state": _unread,
                "expanded_idx_mapping": _unread,
            },
            feature="logprob_token_ids on the V2 model runner",
        )
    ],
)
