"""The plugin's attention ignores the cap on a model's attention scores, so large scores give wrong output.

Only its optional flash attention applies the cap. With that backend, allow the feature.
"""

from ascend_compat import Lacks, Shim

SHIM = Shim(
    since="0.10.0",
    when=[Lacks("vllm_ascend.attention.attention_v1", "self.logits_soft_cap")],
    broken=["attention-soft-cap"],
)
