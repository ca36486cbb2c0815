"""With prefill context parallelism, a dummy step of a DFlash or DSpark drafter clears the block tables.

Its writes then go to the null block. The next real step finds fewer rows that are left to clear.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.36.0",
    added=[Call("vllm.v1.worker.gpu.spec_decode.dflash.speculator:propose", ["aten.zero_"])],
    changed=[
        Call(
            "vllm_ascend.worker.v2.pcp_manager:build_attention_context",
            ["triton._gather_block_tables_kernel"],
            arguments=["grid"],
        )
    ],
)
