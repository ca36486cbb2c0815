"""rejection_sample is handed logits where it was handed probabilities.

Nothing raises and greedy output is unchanged, but sampled output follows the wrong distribution.
"""

from typing import Any

from ascend_compat import Adapt, Has, Lacks, Shim

PLUGINS = "vllm_ascend.sample.rejection_sampler:rejection_sample"


def _probabilities(logits: Any) -> Any:
    return logits.float().softmax(dim=-1)


SHIM = Shim(
    since="0.16.0",
    until="0.34.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.15.0rc1",
    upstream_pr=32852,
    when=[
        Has("vllm.v1.sample.rejection_sampler:rejection_sample", "target_logits"),
        Lacks(PLUGINS, "target_logits"),
    ],
    actions=[Adapt(PLUGINS, convert={"target_probs": _probabilities})],
    covers=["vllm.v1.sample.rejection_sampler.rejection_sample"],
)
