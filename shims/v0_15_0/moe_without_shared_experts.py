"""Qwen3 MoE builds a SharedFusedMoE with no shared experts, and the plugin's layer takes them for granted."""

from typing import Any

from ascend_compat import Has, Shim, Wrap

LAYER = "vllm_ascend.ops.fused_moe.fused_moe:AscendSharedFusedMoE"


def _has_none(self: Any, *args: Any, **kwargs: Any) -> bool:
    return self._shared_experts is None


def _nothing_to_overlap(result: None, self: Any, *args: Any, **kwargs: Any) -> None:
    if self._shared_experts is None:
        self.multistream_overlap_gate = self.multistream_overlap_shared_expert = False


def _routed_forward(_: object, self: Any, hidden_states: Any, router_logits: Any) -> tuple[None, Any]:
    from vllm_ascend.ops.fused_moe.fused_moe import AscendFusedMoE

    return None, AscendFusedMoE.forward(self, hidden_states, router_logits)


def _routed_forward_impl(_: object, self: Any, hidden_states: Any, router_logits: Any) -> Any:
    from vllm_ascend.ops.fused_moe.fused_moe import AscendFusedMoE

    return AscendFusedMoE.forward_impl(self, hidden_states, router_logits)


SHIM = Shim(
    since="0.15.0",
    until="0.20.0",
    plugins_from="0.13.0rc2",
    adapted_in="0.15.0rc1",
    upstream_pr=32082,
    when=[Has("vllm.model_executor.models.qwen3_moe", "SharedFusedMoE(")],
    actions=[
        Wrap(f"{LAYER}.__init__", after=_nothing_to_overlap),
        Wrap(f"{LAYER}._validate_shared_expert_consistency", only_if=_has_none, around=lambda *_: None),
        Wrap(f"{LAYER}.forward", only_if=_has_none, around=_routed_forward),
        Wrap(f"{LAYER}.forward_impl", only_if=_has_none, around=_routed_forward_impl),
    ],
)
