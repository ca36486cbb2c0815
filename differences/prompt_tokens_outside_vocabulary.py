"""The V2 runner masks the log-probability of a prompt token that the vocabulary lacks, such as an image's.

These are a few small calls for a request with `prompt_logprobs`. They change nothing for any other token.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.36.0",
    added=[
        Call(
            "vllm.v1.worker.gpu.sample.prompt_logprob:compute_prompt_logprobs_with_chunking",
            ["aten.lt", "aten.ge", "aten.__or__", "aten.clamp", "aten.copy_", "aten.masked_fill_"],
        )
    ],
)
