"""In float16, vLLM's MoE runner divides by the routed scale, even in models that divide nothing else.

The plugin uses that runner through shared-moe-merged. On later plugins, float16-routed-scale repairs this.
"""

from ascend_compat import Has, Model, Shim, Together

NEVER_DIVIDE = Model(
    "GLM-4, Bailing 2.5, dots1, Laguna or Nemotron-H", "Glm4v?Moe|BailingMoeV2_5|Dots1|Laguna|NemotronH"
)

SHIM = Shim(
    since="0.20.0",
    until="0.24.0",
    plugins_from="0.19.1rc1",
    adapted_in="0.20.2rc1",
    upstream_pr=35782,
    when=[
        Has("vllm.model_executor.layers.fused_moe.layer:FusedMoE.__init__", "apply_routed_scale_to_output")
    ],
    broken=[Together(NEVER_DIVIDE, "moe", "float16")],
)
