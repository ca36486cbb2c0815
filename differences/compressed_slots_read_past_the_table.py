"""For a compressed cache, the slots of a long prompt are computed from memory past the block table.

That happens on the plugin's own vLLM too. Its builders convert those slots, and the next step replaces them.
Any kernel that reads slots is still compared.
"""

from ascend_compat.declare.difference import Call, Difference

CONVERT = "vllm_ascend.device.device_op:format_dsa_slot_mapping"
COMPUTE = "vllm_ascend.worker.block_table:compute_slot_mapping"

DIFFERENCE = Difference(
    since=None,
    changed=[
        Call(CONVERT, ["aten.floor_divide", "aten.remainder"], ["self.values"]),
        Call(CONVERT, ["aten.stack"], ["tensors.values"]),
        Call("vllm_ascend.attention.dsa_v1:build", ["aten.copy_"], ["src.values"]),
        Call("vllm_ascend.attention.context_parallel.dsa_cp:build", ["aten.copy_"], ["src.values"]),
        # These are the values that the kernel is about to overwrite.
        Call(COMPUTE, ["triton._compute_slot_mapping_kernel"], ["slot_mapping_ptr.values"]),
    ],
)
