"""Model runner V2's EAGLE module became a package. The plugin patches it at every launch."""

from ascend_compat import Has, Moved, Shim

EAGLE = "vllm.v1.worker.gpu.spec_decode.eagle"
NAMES = ("EagleSpeculator", "build_attn_metadata", "prepare_eagle_decode", "prepare_eagle_inputs")

SHIM = Shim(
    since="0.17.0",
    until="0.23.0",
    adapted_in="0.16.0rc1",
    upstream_pr=35029,
    when=[Has(f"{EAGLE}.speculator:prepare_eagle_decode")],
    actions=[Moved(f"{EAGLE}:{name}", to=f"{EAGLE}.speculator") for name in NAMES],
)
