"""Qwen3-Next gathers its states in line, without the helper that the plugin turns off under FlashComm1."""

from ascend_compat import Has, Lacks, Refuse, Shim

MODEL = "vllm.model_executor.models.qwen3_next"

SHIM = Shim(
    since="0.28.0",
    plugins_from="0.25.1rc1",
    adapted_in="0.27.1rc1",
    when=[
        Has(MODEL, "use_attn_reduce_scatter_for_moe"),
        Lacks(MODEL, "_all_gather_hidden_and_residual"),
        Has("vllm.config.cache:CacheConfig.prefix_match_unit"),
    ],
    actions=[
        Refuse(
            f"{MODEL}:_all_gather_hidden_and_residual", "Sequence-parallel MoE in the MTP layer of Qwen3.5"
        )
    ],
    broken=["sequence-parallel"],
)
