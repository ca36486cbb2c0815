"""AttentionCGSupport left the attention back ends' utils module."""

from ascend_compat import Has, Moved, Shim

SHIM = Shim(
    since="0.14.0",
    adapted_in="0.14.0rc1",
    upstream_pr=32054,
    when=[Has("vllm.v1.attention.backend:AttentionCGSupport")],
    actions=[Moved("vllm.v1.attention.backends.utils:AttentionCGSupport", to="vllm.v1.attention.backend")],
)
