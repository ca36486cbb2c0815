"""Off vLLM 0.15.0 the plugin's vision attention reuses the first layer's sequence lengths in every layer.

Qwen2.5-VL alternates windows with whole images, so it would silently attend to the wrong patches.
"""

from ascend_compat import Gate, Has, Lacks, Shim

ATTENTION = "vllm_ascend.ops.mm_encoder_attention"

SHIM = Shim(
    since="0.16.0",
    plugins_from="0.15.0rc1",
    adapted_in="0.16.0rc1",
    when=[Lacks("vllm.attention.layer"), Has(ATTENTION, "seq_lens_cpu_cache")],
    actions=[Gate("0.15.0", within=ATTENTION)],
)
