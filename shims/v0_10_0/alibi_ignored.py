"""The plugin's attention ignores ALiBi, so a model that takes its positions from it gets wrong output.

Every release stores the slopes, and none passes them to an operator.
"""

from ascend_compat import Has, Lacks, Shim

ATTENTION = "vllm_ascend.attention.attention_v1"

SHIM = Shim(
    since="0.10.0",
    when=[
        Has(ATTENTION, "self.alibi_slopes = alibi_slopes"),
        Lacks(ATTENTION, "pse_shift"),  # the argument by which the operators take a bias
    ],
    broken=["alibi"],
)
