"""The buffer of routed experts has no `clear_buffer`: each step overwrites the rows that it reads."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply

MODULE = "vllm.model_executor.layers.fused_moe.routed_experts_capturer"


def clear_buffer(capturer: Any) -> None:
    capturer.device_buffer.zero_()


SHIM = Shim(
    since="0.28.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.27.1rc1",
    when=[Has(f"{MODULE}:bind_routed_experts_capturer"), Lacks(MODULE, "def clear_buffer")],
    actions=[Supply(f"{MODULE}:RoutedExpertsCapturer.clear_buffer", clear_buffer)],
)
