"""The plugin's branch for vLLM main expects ExpertMapManager, which came after 0.21.0."""

from ascend_compat import Gate, Has, Lacks, Shim

SHIM = Shim(
    since="0.21.0",
    until="0.22.0",
    plugins_from="0.20.2rc1",
    adapted_in="0.21.0rc1",
    upstream_pr=41046,
    when=[
        Has("vllm.v1.kv_offload.base"),
        Lacks("vllm.model_executor.layers.fused_moe.expert_map_manager"),
    ],
    actions=[
        Gate("0.20.2", within="vllm_ascend.eplb.core.eplb_utils"),
        Gate("0.20.2", within="vllm_ascend.ops.fused_moe.fused_moe"),
    ],
)
