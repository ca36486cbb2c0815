"""The plugin expects Kimi K3 to have an MLA wrapper of its own, which comes a release later."""

from ascend_compat import Has, Lacks, Moved, Shim

MODULE = "vllm.models.kimi_k3.amd.mla"

SHIM = Shim(
    since="0.29.0",
    until="0.30.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.29.0rc1",
    when=[Has("vllm.v1.attention.ops.pcp"), Lacks(MODULE), Lacks("vllm.models.deepseek_v41")],
    actions=[
        Moved(MODULE, to=[]),
        Moved(
            f"{MODULE}:KimiK3MultiHeadLatentAttentionWrapper",
            to="vllm.model_executor.layers.mla:MultiHeadLatentAttentionWrapper",
        ),
    ],
)
