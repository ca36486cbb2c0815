"""fast_moe_cold_start can be forced on with speculation, where draft steps run off its counter of MoE layers.

Resetting the counter would hand the draft the target model's layers. Without the list, each passes its name.
"""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

CREATE = "vllm.forward_context:create_forward_context"


def _by_name_when_drafting(context: Any, attn_metadata: Any, vllm_config: Any, *_: Any, **__: Any) -> Any:
    if vllm_config.speculative_config is not None:
        context.all_moe_layers = None
    return context


SHIM = Shim(
    since="0.16.0",
    adapted_in="0.15.0rc1",
    upstream_pr=33184,
    when=[Has(CREATE, "all_moe_layers"), Lacks(CREATE, "speculative_config")],
    actions=[Wrap(CREATE, after=_by_name_when_drafting)],
    covers=["vllm.forward_context.ForwardContext.moe_layer_index"],
)
