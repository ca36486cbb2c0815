"""The base classes of the graph passes moved into vllm.compilation.passes."""

from ascend_compat import Lacks, Moved, Shim

SHIM = Shim(
    since="0.16.0",
    adapted_in="0.15.0rc1",
    upstream_pr=33731,
    when=[Lacks("vllm.compilation.inductor_pass")],
    actions=[
        Moved("vllm.compilation.inductor_pass", to="vllm.compilation.passes.inductor_pass"),
        Moved("vllm.compilation.vllm_inductor_pass", to="vllm.compilation.passes.vllm_inductor_pass"),
    ],
)
