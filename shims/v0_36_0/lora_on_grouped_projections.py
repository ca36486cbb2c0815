"""A LoRA wrapper has to apply adapters to a group of projections at once. The plugin's has no such method."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply

METHOD = "vllm_ascend.lora.punica_npu:PunicaWrapperNPU.add_lora_grouped_linear"


def group_by_group(self: Any, y: Any, x: Any, lora_a_stacked: Any, lora_b_stacked: Any) -> None:
    for group in range(x.shape[1]):
        first, second = (each[:, group : group + 1].contiguous() for each in (lora_a_stacked, lora_b_stacked))
        out = y[:, group].contiguous()
        self.add_lora_linear(out, x[:, group].contiguous(), (first,), (second,), 1.0, (out.shape[1],))
        y[:, group] = out


SHIM = Shim(
    since="0.36.0",
    plugins_from="0.35.0rc1",
    when=[
        Has("vllm.lora.punica_wrapper.punica_base:PunicaWrapperBase.add_lora_grouped_linear"),
        Lacks(METHOD),
    ],
    actions=[Supply(METHOD, group_by_group)],
)
