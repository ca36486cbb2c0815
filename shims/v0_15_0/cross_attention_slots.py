"""Cross attention overwrites the slots after the back end's builder has narrowed them to the NPU's int32."""

from ascend_compat import Adapt, Has, Shim

MODULE = "vllm.model_executor.layers.attention.cross_attention"

SHIM = Shim(
    since="0.15.0",
    adapted_in="0.15.0rc1",
    upstream_pr=25954,
    when=[Has(MODULE, "attn_metadata.slot_mapping = slot_mapping")],
    actions=[Adapt(f"{MODULE}:_get_cross_slot_mapping", result=lambda slots: slots.int())],
)
