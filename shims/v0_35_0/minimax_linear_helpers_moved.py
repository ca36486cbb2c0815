"""The helpers of linear attention moved to Bailing, their last user."""

from ascend_compat import Has, Lacks, Moved, Shim

OLD = "vllm.model_executor.layers.mamba.linear.minimax_linear_attn"

SHIM = Shim(
    since="0.35.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Lacks(OLD), Has("vllm.v1.kv_cache_interface:KVCacheLayerConfig")],
    actions=[Moved(OLD, to="vllm.model_executor.layers.mamba.linear.bailing_linear_attn")],
)
