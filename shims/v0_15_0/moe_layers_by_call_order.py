"""MoE layers are looked up by call order, so a draft model is handed the target model's first layer.

Without the list, each layer passes its own name.
"""

from typing import Any

from ascend_compat import Has, Shim, Wrap


def _by_name_when_drafting(context: Any, attn_metadata: Any, vllm_config: Any, *_: Any, **__: Any) -> Any:
    if vllm_config.speculative_config is not None:
        context.remaining_moe_layers = None
    return context


SHIM = Shim(
    since="0.15.0",
    until="0.15.1",
    adapted_in="0.15.0rc1",
    upstream_pr=32805,
    when=[Has("vllm.forward_context:ForwardContext.remaining_moe_layers")],
    actions=[Wrap("vllm.forward_context:create_forward_context", after=_by_name_when_drafting)],
    covers=["vllm.forward_context.ForwardContext.remaining_moe_layers"],
)
