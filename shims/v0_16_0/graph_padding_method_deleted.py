"""VllmConfig lost pad_for_cudagraph, which the plugin's runner calls at every step in graph mode."""

from ascend_compat import Has, Lacks, Shim, Supply

from ..shared.graph_padding import padded_size

METHOD = "vllm.config.vllm:VllmConfig.pad_for_cudagraph"

SHIM = Shim(
    since="0.16.0",
    adapted_in="0.15.0rc1",
    upstream_pr=33283,
    when=[Has("vllm.config.vllm"), Lacks(METHOD)],
    actions=[Supply(METHOD, padded_size)],
)
