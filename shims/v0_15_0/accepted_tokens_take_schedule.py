"""Counting a hybrid model's accepted drafts takes the scheduler's output, for Mamba's `align` cache mode."""

from typing import Any

from ascend_compat import Adapt, Has, Option, Refuse, Shim

METHOD = "vllm.v1.worker.gpu_model_runner:GPUModelRunner._update_states_after_model_execute"
FEATURE = "Mamba's align cache mode"


def _aligns(self: Any, vllm_config: Any, *args: Any, **kwargs: Any) -> bool:
    return bool(vllm_config.cache_config.mamba_cache_mode == "align")


SHIM = Shim(
    since="0.15.0",
    until="0.34.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.15.0rc1",
    upstream_pr=30877,
    when=[Has(METHOD, "scheduler_output")],
    actions=[
        Adapt(METHOD, default={"scheduler_output": None}),
        # That mode also needs the runner to copy states before each step, which the plugin's does not.
        Refuse("vllm_ascend.worker.model_runner_v1:NPUModelRunner.__init__", FEATURE, only_if=_aligns),
    ],
    broken=[Option("mamba_cache_mode", "align"), "hybrid-prefix-caching"],
)
