"""A MoE layer is now a runner, and its weights are allocated before it, in `routed_experts`.

The plugin's balancer looks for weights and methods on the runner, and finds no room for redundant experts.
"""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

ADAPTOR = "vllm_ascend.eplb.adaptor.vllm_adaptor"


class BalancedLayer:
    """The runner and its experts, as the one layer that the balancer was written for."""

    def __init__(self, runner: Any) -> None:
        self.runner = runner
        self.ep_rank = runner.moe_config.ep_rank
        self.local_num_experts = runner.moe_config.num_local_experts

    def __getattr__(self, name: str) -> Any:
        return getattr(self.runner if hasattr(self.runner, name) else self.runner.routed_experts, name)

    def get_log2phy_map(self) -> Any:
        return self.runner.log2phy

    def clear_moe_load(self) -> None:
        self.runner.moe_load.zero_()
        if self.runner.multi_stage:
            self.runner.load_counter.zero_()


def register(add: Callable[[Any], None], runner: Any) -> None:
    from vllm_ascend.ascend_config import get_ascend_config

    layer = BalancedLayer(runner)
    if runner.multi_stage and get_ascend_config().eplb_config.eplb_policy_type != 3:
        runner.multi_stage = False  # only that policy reads a load for each step
        runner.moe_load = runner.moe_load[0].long()
    if runner.global_redundant_expert_num:
        for name, weight in runner.routed_experts.named_parameters(recurse=False):
            if name.startswith(("w13_", "w2_")):
                weight.data = weight.new_zeros(layer.local_num_experts, *weight.shape[1:])
    add(layer)


def count_redundant_experts(moe_config: Any) -> None:
    """All-to-all sizes its tables by `num_experts`, and tokens are sent to the redundant experts too."""
    moe_config.num_experts += moe_config.global_redundant_expert_num


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=41184,
    when=[
        Has("vllm.model_executor.layers.fused_moe.routed_experts:RoutedExperts"),
        Lacks(ADAPTOR, "get_eplb_parameter"),
    ],
    actions=[
        Wrap(f"{ADAPTOR}:VllmEplbAdaptor.register_layer", around=register),
        Wrap("vllm_ascend.ops.fused_moe.fused_moe:setup_moe_comm_method", before=count_redundant_experts),
    ],
)
