"""The runner passes a drafter's hidden states between pipeline stages. The plugin copies the old count."""

from ascend_compat import Has, Shim, Supply

MIXIN = "vllm.model_executor.models.interfaces:EagleModelMixin"

SHIM = Shim(
    since="0.35.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(f"{MIXIN}.aux_hidden_state_slot_keys")],
    actions=[Supply(f"{MIXIN}._aux_upstream_total_cached", 0)],
    broken=["eagle"],
)
