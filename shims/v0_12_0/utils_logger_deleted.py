"""vllm.utils no longer has a logger for others to borrow."""

from ascend_compat import Lacks, Moved, Shim

SHIM = Shim(
    since="0.12.0",
    adapted_in="0.12.0rc1",
    upstream_pr=29650,
    when=[Lacks("vllm.utils:logger")],
    actions=[Moved("vllm.utils:logger", to="vllm.logger")],
)
