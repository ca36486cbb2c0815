"""Several MTP layers, each of which drafts one token."""

from typing import Any

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Trial


def _in_use(config: Any) -> bool:
    ask = getattr(config.speculative_config, "use_multi_module_mtp", None)  # older vLLMs use only one layer
    return bool(ask and ask())


FEATURE = Feature(
    flag="more than one draft token from a model with several MTP layers",
    in_use=_in_use,
    code=r"multi_module_mtp",
    model="mtp-twice",
    # A compiled DeepSeek drafter would run its first layer twice, and the plugin could not replay that.
    engine={"speculative_config": {"method": "mtp", "num_speculative_tokens": 2, "enforce_eager": True}},
    run=Trial.greedy_with_drafts,
    # The plugin's V1 runner drafts every token with the first layer, though the scheduler plans for several.
    evidence=[r"vllm_ascend\..*spec_decode\.(multi_module_mtp|llm_base_proposer)"],
    rounding="router",
)
