"""vLLM's kernel for slot mappings can split a block of the cache. A shim tells it not to, as before."""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since="0.26.0",
    upstream_pr=40996,
    changed=[
        Call(
            "vllm_ascend.worker.block_table:compute_slot_mapping",
            ["triton._compute_slot_mapping_kernel"],
            arguments=["KV_CACHE_BLOCK_SIZE", "BLOCKS_PER_KV_BLOCK", "code"],
        )
    ],
)
