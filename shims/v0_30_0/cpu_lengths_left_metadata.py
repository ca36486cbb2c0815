"""The attention metadata dropped its exact CPU copies of lengths, which the plugin fills and reads itself."""

from ascend_compat import Has, Shim, Supply

METADATA = "vllm.v1.attention.backend:CommonAttentionMetadata"
FIELDS = ["_seq_lens_cpu", "_num_computed_tokens_cpu", "dcp_local_seq_lens_cpu"]

SHIM = Shim(
    since="0.30.0",
    plugins_from="0.27.1rc1",
    adapted_in="0.30.0rc1",
    when=[Has(f"{METADATA}.dcp_local_seq_lens_cpu_upper_bound")],
    actions=[Supply(f"{METADATA}.{name}", None, as_field=True) for name in FIELDS],
    covers=[f"{METADATA}.{name}" for name in FIELDS],
)
