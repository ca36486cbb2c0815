"""The code that MLA back ends share moved next to the attention layer."""

from ascend_compat import Lacks, Moved, Shim

OLD = "vllm.v1.attention.backends.mla.common"

SHIM = Shim(
    since="0.15.0",
    adapted_in="0.15.0rc1",
    upstream_pr=32060,
    when=[Lacks(OLD)],
    actions=[Moved(OLD, to="vllm.model_executor.layers.attention.mla_attention")],
)
