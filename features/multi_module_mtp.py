"""Several MTP layers, each of which drafts one token."""

from typing import Any

from ascend_compat.declare.feature import Feature


def _in_use(config: Any) -> bool:
    ask = getattr(config.speculative_config, "use_multi_module_mtp", None)  # older vLLMs use only one layer
    return bool(ask and ask())


FEATURE = Feature(
    flag="more than one draft token from a model with several MTP layers",
    in_use=_in_use,
    beyond="no proof has been written for it",
)
