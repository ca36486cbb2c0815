"""The plugin expects CPU offloading to count in chunks, which comes a release later."""

from ascend_compat import Gate, Has, Lacks, Shim

SHIM = Shim(
    since="0.29.0",
    until="0.30.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.29.0rc1",
    when=[
        Has("vllm.v1.attention.ops.pcp"),
        Lacks("vllm.v1.kv_offload.cpu.shared_offload_region", "num_chunks"),
    ],
    actions=[Gate("0.28.0", within="vllm_ascend.distributed.kv_transfer.kv_pool.kv_offload.native.npu")],
)
