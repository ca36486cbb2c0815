"""Log-probabilities now include rejected drafts until parse_output filters them, given the tensors.

The plugin's runner does not hand them over, and would pair tokens with the wrong rows.
"""

from ascend_compat import Adapt, Has, RequestField, Shim, Together

METHOD = "vllm.v1.sample.rejection_sampler:RejectionSampler.parse_output"
FEATURE = "logprobs with synchronous speculative decoding"

SHIM = Shim(
    since="0.14.0",
    until="0.34.0",
    adapted_in="0.14.0rc1",
    upstream_pr=31336,
    when=[Has(METHOD, "logprobs_tensors")],
    actions=[Adapt(METHOD, drop={"return_cu_num_tokens": False}, feature=FEATURE)],
    broken=[Together("sampled", RequestField("logprobs"))],
)
