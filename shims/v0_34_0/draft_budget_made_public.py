"""Adaptive verification assigns its budget in a new way, which the plugin's patch cannot reach."""

from ascend_compat import Has, Omit, Shim

SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.v1.worker.gpu.spec_decode.adaptive_verification:assign_draft_token_budget")],
    actions=[Omit("vllm_ascend.patch.worker.patch_v2.patch_adaptive_verification", "Adaptive verification")],
    broken=["dflash", "dspark", "other-drafters", "rare-drafters"],
)
