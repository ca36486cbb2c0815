"""The plugin traces its fusion patterns on example tensors that it allocates and never writes.

The rotary kernel is launched on them, and its result is dropped.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since=None,
    changed=[
        Call(
            "vllm_ascend.compilation.passes.base_pattern:register",
            ["triton._triton_rope"],
            arguments=["q_ptr.values", "k_ptr.values", "cos_sin_ptr.values"],
        )
    ],
)
