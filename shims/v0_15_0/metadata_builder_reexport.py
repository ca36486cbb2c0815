"""The attention back ends' utils module stopped re-exporting AttentionMetadataBuilder."""

from ascend_compat import Lacks, Moved, Shim

SHIM = Shim(
    since="0.15.0",
    adapted_in="0.15.0rc1",
    upstream_pr=32245,
    when=[Lacks("vllm.v1.attention.backends.utils", "AttentionMetadataBuilder")],
    actions=[
        Moved("vllm.v1.attention.backends.utils:AttentionMetadataBuilder", to="vllm.v1.attention.backend")
    ],
)
