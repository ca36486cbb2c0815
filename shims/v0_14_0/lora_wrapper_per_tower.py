"""The LoRA manager keeps a kernel wrapper for each tower. The plugin's copy of its constructor makes one."""

from ascend_compat import Has, Refuse, Shim

MANAGER = "vllm.lora.model_manager:LoRAModelManager"
PATCH = "vllm_ascend.patch.platform.patch_lora_model_manager"

SHIM = Shim(
    since="0.14.0",
    plugins_from="0.13.0rc2",
    adapted_in="0.14.0rc1",
    upstream_pr=26674,
    when=[Has(MANAGER, "punica_wrapper_mapping")],
    actions=[Refuse(f"{MANAGER}.__init__", "LoRA", once_imported=PATCH)],
    covers=[PATCH],
    broken=["lora"],
)
