"""The V2 sampler's copy of a single row of logits no longer keeps the stride of the padded vocabulary.

The kernels multiply that stride by the number of the row, which is zero.
"""

from ascend_compat.declare.difference import Call, Difference

_KERNELS = "bias penalties bad_words temperature min_p categorical_prepare_mass categorical_sample"

DIFFERENCE = Difference(
    since="0.36.0",
    changed=[
        Call(
            "vllm.v1.worker.gpu.sample.sampler:__call__",
            [f"triton._{name}_kernel" for name in _KERNELS.split()],
            arguments=["logits_stride"],
        )
    ],
)
