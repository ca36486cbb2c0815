"""The plugin's branch for vLLM main expects the package vllm.models.deepseek_v4, which came after 0.21.0."""

from ascend_compat import Gate, Has, Lacks, Shim

SHIM = Shim(
    since="0.21.0",
    until="0.22.0",
    plugins_from="0.20.2rc1",
    adapted_in="0.21.0rc1",
    upstream_pr=43039,
    when=[Has("vllm.v1.kv_offload.base"), Lacks("vllm.models.deepseek_v4.compressor")],
    actions=[
        Gate("0.20.2", within="vllm_ascend.models.deepseek_v4"),
        Gate("0.20.2", within="vllm_ascend.patch.worker.patch_deepseek_compressor"),
    ],
)
