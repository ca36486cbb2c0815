"""The V1 runner's refusal of DFlash2 drafts was reworded, so the plugin no longer lifts it."""

from typing import Any

from ascend_compat import Has, Shim, Wrap


def lift_for_dflash2(features: list[str], config: Any) -> list[str]:
    label = "DFlash candidate-head drafts"
    if (
        label in features
        and "DFlash2DraftModel" in config.speculative_config.draft_model_config.architectures
    ):
        features.remove(label)
    return features


FEATURES = "vllm.config.vllm:VllmConfig._get_v1_model_runner_unsupported_features"

SHIM = Shim(
    since="0.31.0",
    until="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(FEATURES, "DFlash candidate-head drafts")],
    actions=[Wrap(FEATURES, after=lift_for_dflash2)],
)
