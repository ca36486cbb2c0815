"""Prefill context parallelism changed, and lost the helper that the plugin calls at every step."""

from ascend_compat import Has, Lacks, Refuse, Shim, Supply

SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.v1.worker.gpu.pcp_manager:PCPManager.set_block_tables"),
        Lacks("vllm.v1.worker.gpu_model_runner"),
    ],
    actions=[
        Supply(
            "vllm.v1.worker.gpu.pcp_manager:maybe_partition_pcp_batch",
            lambda manager, batch, batch_desc: batch,
        ),
        Refuse("vllm_ascend.worker.v2.pcp_manager:AscendPCPManager.__init__", "Prefill context parallelism"),
    ],
    broken=["context-parallel"],
)
