"""Drafts can be verified loosely (FLy). The plugin's rejection sampler would verify them strictly instead."""

from typing import Any

from ascend_compat import Has, Option, Refuse, Shim


def asks_for_fly(runner: Any, vllm_config: Any, *args: Any, **kwargs: Any) -> bool:
    return getattr(vllm_config.speculative_config, "rejection_sample_method", None) == "fly"


SHIM = Shim(
    since="0.33.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.config.speculative:SpeculativeConfig.fly_window_size")],
    actions=[
        Refuse(
            "vllm.v1.worker.gpu_model_runner:GPUModelRunner.__init__",
            "FLy verification of drafts",
            only_if=asks_for_fly,
        )
    ],
    broken=[Option("speculative_config.rejection_sample_method", "fly")],
)
