"""MMEncoderAttention finds the multimodal config itself, and the plugin's subclass still passes it on."""

from ascend_compat import Adapt, Has, Lacks, Shim

INIT = "vllm.model_executor.layers.attention.mm_encoder_attention:MMEncoderAttention.__init__"

SHIM = Shim(
    since="0.15.0",
    adapted_in="0.15.0rc1",
    upstream_pr=31972,
    when=[Has(INIT), Lacks(INIT, "multimodal_config")],
    actions=[Adapt(INIT, drop={"multimodal_config": None})],
)
