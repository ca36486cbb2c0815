"""MLA back ends must define forward_mha and forward_mqa. The plugin's layer calls `forward` only."""

from ascend_compat import Has, Lacks, Refuse, Shim

IMPLS = ("vllm_ascend.attention.mla_v1:AscendMLAImpl", "vllm_ascend.attention.sfa_v1:AscendSFAImpl")

SHIM = Shim(
    since="0.16.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.15.0rc1",
    upstream_pr=33284,
    when=[Has("vllm.v1.attention.backend:MLAAttentionImpl.forward_mqa"), Lacks(f"{IMPLS[0]}.forward_mqa")],
    actions=[
        Refuse(f"{impl}.{method}", "A model that calls MLAAttention without the plugin's layer")
        for impl in IMPLS
        for method in ("forward_mha", "forward_mqa")
    ],
)
