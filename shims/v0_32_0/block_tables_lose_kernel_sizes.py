"""The V2 runner's block tables no longer split blocks for a kernel, which the plugin's V2 runner needs."""

from ascend_compat import Has, Lacks, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

SHIM = Shim(
    since="0.32.0",
    until="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Lacks("vllm.v1.worker.gpu.block_table:BlockTables.__init__", "kernel_block_sizes"),
        Has("vllm.v1.worker.gpu.input_batch:InputBatch.decode_graph_eligible"),
        Has("vllm.v1.worker.gpu_model_runner"),
    ],
    actions=[REFUSE_V2],
    covers=CODE,
    broken=BROKEN,
)
