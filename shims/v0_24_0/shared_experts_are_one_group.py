"""The plugin repairs the accuracy of quantised shared experts, as in DeepSeek R1, but only on vLLM 0.23.0.

Without a clamp, it tells its SwiGLU kernel that all tokens form one group (its pull request 11775).
"""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Shim, Wrap

from ..shared.replacing import replaced

KERNEL = "npu_dequant_swiglu_quant"


def uses_kernel_without_clamp(runner: Any, hidden_states: Any, events: Any) -> bool:
    return runner.quant_type.name in ("W8A8", "W4A8") and not events.swiglu_limit


def as_one_group(forward: Callable[..., Any], *args: Any) -> Any:
    import torch

    kernel = getattr(torch.ops._C_ascend, KERNEL)

    def grouped(x: Any, group_index: None, **options: Any) -> Any:
        with replaced(torch.ops._C_ascend, KERNEL, kernel):  # under a mode, torch looks it up by name again
            return kernel(x=x, group_index=x.new_empty((1,), dtype=torch.int64).fill_(len(x)), **options)

    with replaced(torch.ops._C_ascend, KERNEL, grouped):
        return forward(*args)


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=41184,
    when=[
        Has("vllm.model_executor.layers.fused_moe.routed_experts:RoutedExperts"),
        Has("vllm_ascend.ops.fused_moe.fused_moe_0_23_0", "group_index.fill_"),
    ],
    actions=[
        Wrap(
            "vllm_ascend.ops.fused_moe.fused_moe:AscendMoERunner._forward_shared_experts",
            around=as_one_group,
            only_if=uses_kernel_without_clamp,
        )
    ],
)
