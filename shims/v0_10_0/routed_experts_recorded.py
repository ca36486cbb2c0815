"""With --enable-return-routed-experts, the plugin records no experts, and every answer carries zeros.

It looks for the flag in vLLM's current config, which is not set during a forward pass. On vLLM 0.23.0 it
finds the flag, but records nothing for quantised experts, and leaves out its patch for data parallelism.
"""

import importlib
from collections.abc import Callable
from functools import partial
from typing import Any

from ascend_compat import Has, Shim, Wrap

from ..shared.replacing import replaced

RUNNER = "vllm_ascend.worker.model_runner_v1"


def recording(apply: Callable[..., Any], capturer: Any, layer_id: int, *args: Any, **kwargs: Any) -> Any:
    """Runs a quantisation method's `apply`. Each one hands the router's choices to `fused_experts`."""
    from vllm_ascend.ascend_forward_context import _EXTRA_CTX

    communication = _EXTRA_CTX.moe_comm_method
    compute = communication.fused_experts

    def record(fused_experts_input: Any) -> Any:
        top_k = capturer.device_buffer.shape[-1]  # mix_placement appends the shared experts
        capturer.capture(layer_id, fused_experts_input.topk_ids[:, :top_k])
        return compute(fused_experts_input)

    with replaced(communication, "fused_experts", record):
        return apply(*args, **kwargs)


def record_every_layer(result: None, runner: Any) -> None:
    importlib.import_module("vllm_ascend.patch.worker.patch_routed_experts_capture")
    for layer in runner.get_model().modules():
        experts = getattr(layer, "routed_experts", layer)  # a module of their own from vLLM 0.24.0
        if hasattr(layer, "router") and hasattr(experts, "quant_method"):
            experts._ascend_routed_experts_capturer = None  # turns off the plugin's own recording
            method = experts.quant_method
            method.apply = partial(recording, method.apply, runner.routed_experts_capturer, layer.layer_id)


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.27.1rc1",
    when=[Has(RUNNER, "_ascend_routed_experts_capturer")],
    actions=[Wrap(f"{RUNNER}:NPUModelRunner.init_routed_experts_capturer", after=record_every_layer)],
)
