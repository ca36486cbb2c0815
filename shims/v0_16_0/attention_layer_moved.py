"""The attention layers left vllm.attention for the model executor."""

from ascend_compat import Lacks, Moved, Shim

SHIM = Shim(
    since="0.16.0",
    adapted_in="0.15.0rc1",
    upstream_pr=32064,
    when=[Lacks("vllm.attention.layer")],
    actions=[Moved("vllm.attention.layer", to="vllm.model_executor.layers.attention")],
)
