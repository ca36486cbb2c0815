"""The MLA layer prepares weights for its own forward pass, and no longer asks the back end to prepare its."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

HOOK = "vllm.model_executor.layers.attention.mla_attention:MLAAttention.process_weights_after_loading"


def _back_end_prepares(_: object, self: Any, act_dtype: Any) -> None:
    # The layer's own copies are left out: nothing reads them, and making them dequantises with GPU kernels.
    from vllm.model_executor.layers.attention import attention

    self.impl.process_weights_after_loading(act_dtype)
    method = self.quant_config and self.quant_config.get_quant_method(self, prefix=self.layer_name)
    if not attention.should_load_quant_weights(method):
        attention.set_default_quant_scales(self, register_buffer=False)


SHIM = Shim(
    since="0.16.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.15.0rc1",
    upstream_pr=33284,
    when=[Has(HOOK, "kv_b_proj"), Lacks("vllm_ascend.ops.mla", "impl.process_weights_after_loading")],
    actions=[Wrap(HOOK, around=_back_end_prepares)],
)
