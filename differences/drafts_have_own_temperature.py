"""The kernel that sums up logits for rejection sampling takes the drafter's own vocabulary and temperature.

The plugin passes both. Where they are the model's, as they always were before, the kernel computes the same.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.36.0",
    changed=[
        Call(
            "vllm_ascend.worker.v2.spec_decode.rejection_sampler_utils:rejection_sample",
            ["triton._compute_local_logits_stats_kernel"],
            arguments=["draft_vocab_size", "draft_temp_ptr", "code"],
        )
    ],
)
