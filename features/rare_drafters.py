"""The ways of drafting that have no feature of their own, such as Medusa, suffixes and DFlash2."""

from typing import Any

from ascend_compat.declare.feature import Feature


def _in_use(config: Any) -> bool:
    drafts = config.speculative_config
    if not drafts:
        return False
    if drafts.method == "dflash":  # the drafter's architecture chooses among several kinds
        drafter = drafts.draft_model_config  # `doctor` does not read it
        return bool(drafter) and drafter.architectures != ["DFlashDraftModel"]
    if drafts.method in ("ngram", "dspark", "draft_model"):
        return False
    return "mtp" not in drafts.method and "eagle" not in drafts.method


FEATURE = Feature(
    flag="--speculative-config with another method, such as medusa or suffix, or with a variant of DFlash",
    in_use=_in_use,
    code=r"medusa|suffix|dflash2|dfly|dspine|lilicorr|extract_hidden",
    beyond="no proof has been written for them",
)
