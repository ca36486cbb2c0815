"""Vision models pass their attention sequence_lengths, which is None except for FlashInfer."""

from ascend_compat import Adapt, Has, Lacks, Shim

PLUGINS = "vllm_ascend.ops.mm_encoder_attention:AscendMMEncoderAttention.forward_oot"

SHIM = Shim(
    since="0.17.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.16.0rc1",
    upstream_pr=35564,
    when=[
        Has("vllm.model_executor.layers.attention.mm_encoder_attention", "sequence_lengths"),
        Lacks(PLUGINS, "sequence_lengths"),
    ],
    actions=[Adapt(PLUGINS, drop={"sequence_lengths": None})],
)
