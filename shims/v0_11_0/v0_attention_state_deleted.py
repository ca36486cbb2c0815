"""CommonAttentionState, which only the V0 engine asked a back end for, was deleted."""

from ascend_compat import Lacks, Refuse, Shim

SHIM = Shim(
    since="0.11.0",
    adapted_in="0.11.0rc0",
    upstream_pr=25541,
    when=[Lacks("vllm.attention.backends.utils:CommonAttentionState")],
    actions=[Refuse("vllm.attention.backends.utils:CommonAttentionState", "The V0 engine")],
)
