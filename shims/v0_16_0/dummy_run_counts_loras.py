"""Dummy runs and graph lookups take the number of active LoRAs, and the default is none.

The plugin's runner passes no number. Its model would be traced without the LoRA kernels, so that every
adapter is ignored, and its graphs would be looked up under keys that were never captured.
"""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Shim, Wrap

PLUGINS = "vllm_ascend.worker.model_runner_v1:NPUModelRunner"


def count_as_switch(run: Callable[..., Any], *args: Any, num_active_loras: int = 0, **kwargs: Any) -> Any:
    return run(*args, **{"activate_lora": num_active_loras > 0, **kwargs})


def with_adapters(enter: Callable[..., Any], self: Any, lora_config: Any, *args: Any, **kwargs: Any) -> Any:
    if lora_config and len(args) < 4:
        kwargs.setdefault("num_active_loras", lora_config.max_loras)
    return enter(self, lora_config, *args, **kwargs)


def widest_graph(dispatch: Callable[..., Any], self: Any, *args: Any, **kwargs: Any) -> Any:
    if kwargs.get("has_lora"):
        kwargs.setdefault("num_active_loras", self.vllm_config.lora_config.max_loras + 1)  # and "no adapter"
    return dispatch(self, *args, **kwargs)


SHIM = Shim(
    since="0.16.0",
    until="0.34.0",
    plugins_from="0.13.0rc2",
    adapted_in="0.16.0rc1",
    upstream_pr=32005,
    when=[
        Has("vllm.v1.worker.gpu_model_runner:GPUModelRunner._dummy_run", "num_active_loras"),
        Has(f"{PLUGINS}._dummy_run", "activate_lora"),
    ],
    actions=[
        Wrap(f"{PLUGINS}._dummy_run", around=count_as_switch),
        Wrap(
            "vllm.v1.worker.lora_model_runner_mixin:LoRAModelRunnerMixin.maybe_dummy_run_with_lora",
            around=with_adapters,
        ),
        Wrap("vllm.v1.cudagraph_dispatcher:CudagraphDispatcher.dispatch", around=widest_graph),
    ],
)
