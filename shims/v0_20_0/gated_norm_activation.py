"""Linear attention tells its gated norm which activation to use. The plugin's kernel has SiLU only."""

from ascend_compat import Adapt, Has, Lacks, Shim

INIT = "vllm_ascend.ops.layernorm:AscendRMSNormGated.__init__"

SHIM = Shim(
    since="0.20.0",
    until="0.22.0",
    plugins_from="0.16.0rc1",
    adapted_in="0.20.2rc1",
    upstream_pr=40245,
    when=[
        Has("vllm.model_executor.layers.mamba.gdn_linear_attn", "output_gate_type"),
        Lacks(INIT, "activation"),
    ],
    actions=[
        Adapt(INIT, drop={"activation": lambda name: name in ("silu", "swish")}, feature="A sigmoid gate")
    ],
)
