"""Speculative decoding by Medusa, suffixes, a draft model, DFlash or DSpark."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--speculative-config with a method other than ngram, mtp or eagle",
    in_use=lambda config: (
        config.speculative_config
        and config.speculative_config.method != "ngram"
        and not any(name in config.speculative_config.method for name in ("mtp", "eagle"))
    ),
    code=r"medusa|suffix|dflash|dspark|draft_proposer|extract_hidden",
    beyond="no proof has been written for it",
)
