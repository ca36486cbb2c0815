"""SharedFusedMoE takes a transform for latent MoE, in a constructor that the plugin's layer skips."""

from ascend_compat import Adapt, Has, Lacks, Shim, Supply

LAYER = "vllm_ascend.ops.fused_moe.fused_moe:AscendSharedFusedMoE"
FEATURE = "latent MoE models"

SHIM = Shim(
    since="0.16.0",
    until="0.17.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.15.0rc1",
    upstream_pr=32790,
    when=[
        Has("vllm.model_executor.layers.fused_moe.shared_fused_moe", "self._routed_input_transform"),
        Lacks(LAYER, "routed_input_transform"),
    ],
    actions=[
        Supply(f"{LAYER}._routed_input_transform", None),
        Adapt(f"{LAYER}.__init__", drop={"routed_input_transform": None}, feature=FEATURE),
    ],
    broken=["latent-moe"],
)
