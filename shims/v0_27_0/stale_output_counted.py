"""A count of stale output replaced the count of tokens to discard.

The plugin backports that change, so nothing raised the old count. Its recompute scheduler still reads it.
"""

from ascend_compat import Has, Shim, Supply

SHIM = Shim(
    since="0.27.0",
    plugins_from="0.26.0rc1",
    adapted_in="0.27.1rc1",
    upstream_pr=48245,
    when=[Has("vllm.v1.request:Request", "num_stale_output_tokens")],
    actions=[Supply("vllm.v1.request:Request.async_tokens_to_discard", 0)],
)
