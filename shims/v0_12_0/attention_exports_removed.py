"""vllm.attention no longer exports the names of its modules."""

from ascend_compat import Has, Lacks, Moved, Shim

_HOMES = {
    "Attention": "layer",
    "AttentionBackend": "backends.abstract",
    "AttentionMetadata": "backends.abstract",
    "AttentionType": "backends.abstract",
    "get_attn_backend": "selector",
}

SHIM = Shim(
    since="0.12.0",
    until="0.14.0",
    adapted_in="0.12.0rc1",
    upstream_pr=29342,
    when=[Has("vllm.attention.backends.abstract"), Lacks("vllm.attention", "import")],
    actions=[Moved(f"vllm.attention:{name}", to=f"vllm.attention.{home}") for name, home in _HOMES.items()],
)
