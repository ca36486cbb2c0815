"""A MoE layer's activation became an enum, which never equals the plugin's strings.

gpt-oss then silently runs plain SwiGLU, on the plugins released for vLLM 0.17 and 0.18 too.
"""

from ascend_compat import Adapt, Has, Shim

MLP = "vllm_ascend.ops.fused_moe.moe_mlp:unquant_apply_mlp"

SHIM = Shim(
    since="0.17.0",
    plugins_from="0.15.0rc1",
    adapted_in="0.19.1rc1",
    upstream_pr=33843,
    when=[
        Has("vllm.model_executor.layers.fused_moe.activation:MoEActivation"),
        Has(MLP, 'activation == "swigluoai"'),
    ],
    actions=[Adapt(MLP, convert={"activation": lambda activation: getattr(activation, "value", activation)})],
)
