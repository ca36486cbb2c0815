"""Config overrides moved from the model runner to the GPU worker, which the plugin does not extend."""

from typing import Any

from ascend_compat import Has, Shim, Supply


def update_config(runner: Any, overrides: dict[str, Any]) -> None:
    from vllm import config

    if others := overrides.keys() - {"load_config", "model_config"}:
        raise ValueError(f"Only load_config and model_config can be overridden, not {sorted(others)}")
    for name, changes in overrides.items():
        updated = config.update_config(getattr(runner, name), changes)
        setattr(runner, name, updated)
        setattr(runner.vllm_config, name, updated)  # where reloading weights now reads it


SHIM = Shim(
    since="0.32.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.v1.worker.gpu_worker:Worker.update_config", "self.vllm_config")],
    actions=[
        Supply(f"vllm.v1.worker.{module}:GPUModelRunner.update_config", update_config)
        for module in ("gpu_model_runner", "gpu.model_runner")
    ],
)
