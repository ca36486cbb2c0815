"""An offloading spec now provides one worker, where the plugin's spec provides handlers."""

from ascend_compat import Has, Option, Shim

SHIM = Shim(
    since="0.25.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    when=[Has("vllm.v1.kv_offload.base:OffloadingSpec.get_worker")],
    covers=["vllm_ascend.kv_offload"],
    # There is no meaning to keep: this spec does not load on the plugin's own vLLM either.
    broken=[Option("kv_transfer_config.kv_connector_extra_config.spec_name", "NPUOffloadingSpec")],
)
