"""Models no longer ask whether the MoE runner applies the router: they pass its input in the place of logits.

The plugin's runner applies only a router with float32 weights, and only beside shared experts.
"""

from typing import Any

from ascend_compat import (
    Has,
    Lacks,
    Shim,
    Wrap,
)

RUNNER = "vllm.model_executor.layers.fused_moe.runner.moe_runner:MoERunner"


def with_logits(
    forward: Any, runner: Any, hidden_states: Any, router_logits: Any, *args: Any, **kwargs: Any
) -> Any:
    gate, routes_itself = runner.gate, runner.is_internal_router and runner.shared_experts is not None
    # The plugin's own models still pass logits, which are narrower than the router's input.
    if gate is not None and not routes_itself and router_logits.shape[-1] == gate.input_size:
        router_logits, _ = gate(router_logits)
    return forward(runner, hidden_states, router_logits, *args, **kwargs)


SHIM = Shim(
    since="0.28.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.27.1rc1",
    when=[
        Has(RUNNER, "def _forward_impl"),
        Has("vllm.config.cache:CacheConfig.prefix_match_unit"),
        Lacks(RUNNER, "is_internal_router"),
    ],
    actions=[Wrap("vllm_ascend.ops.fused_moe.fused_moe:AscendMoERunner._forward_impl", around=with_logits)],
)
