"""LoRA wrappers must now apply adapters that replace a whole classification head."""

from typing import Any

from ascend_compat import Has, Shim, Supply


def apply_lora_full_linear(
    self: Any, y: Any, x: Any, weight_stacked: Any, bias_stacked: Any, module_enabled: Any
) -> None:
    # Rows without an adapter have index -1. What is computed for them is discarded by the selection.
    heads = weight_stacked.flatten(1, -2)[self.sampler_indices]
    scores = (heads.float() @ x.float().unsqueeze(-1)).squeeze(-1)
    y.copy_(self._select_full_linear_output(y, scores, bias_stacked, module_enabled))


SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.lora.punica_wrapper.punica_base:PunicaWrapperABC.apply_lora_full_linear")],
    actions=[
        Supply("vllm_ascend.lora.punica_npu:PunicaWrapperNPU.apply_lora_full_linear", apply_lora_full_linear)
    ],
    covers=["vllm.config.lora.LoRAConfig.max_lora_cls_labels"],
)
