"""The plugin's branch for vLLM main gives the slot-mapping kernel two constants that came after 0.25."""

from ascend_compat import Gate, Has, Lacks, Shim

SHIM = Shim(
    since="0.25.0",
    until="0.26.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.25.1rc1",
    upstream_pr=40996,
    when=[
        Has("vllm.model_executor.models.qwen3_dspark"),
        Has("vllm.v1.worker.block_table:_compute_slot_mapping_kernel"),
        Lacks("vllm.v1.worker.block_table", "BLOCKS_PER_KV_BLOCK"),
    ],
    actions=[Gate("0.24.0", within="vllm_ascend.worker.block_table")],
)
