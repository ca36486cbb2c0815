"""DeepSeek V4's config now comes from Transformers."""

from ascend_compat import Has, Lacks, Moved, Shim

MODULE = "vllm.transformers_utils.configs.deepseek_v4"

SHIM = Shim(
    since="0.33.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.models.deepseek_v41"), Lacks(MODULE)],
    actions=[Moved(MODULE, to=[]), Moved(f"{MODULE}:DeepseekV4Config", to="transformers")],
)
