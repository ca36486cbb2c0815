"""PoolerOutput left vllm.sequence, as a plain type alias."""

from ascend_compat import Lacks, Moved, Shim

SHIM = Shim(
    since="0.11.0",
    adapted_in="0.11.0rc0",
    upstream_pr=25629,
    when=[Lacks("vllm.sequence:PoolerOutput")],
    actions=[Moved("vllm.sequence:PoolerOutput", to="vllm.v1.outputs")],
)
