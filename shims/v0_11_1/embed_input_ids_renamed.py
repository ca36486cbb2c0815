"""The models' get_input_embeddings became embed_input_ids."""

from ascend_compat import Has, Renamed, Shim

SHIM = Shim(
    since="0.11.1",
    adapted_in="0.12.0rc1",
    upstream_pr=27583,
    when=[Has("vllm.model_executor.models.qwen3_moe:Qwen3MoeModel.embed_input_ids")],
    actions=[
        Renamed("vllm.model_executor.models.qwen2:Qwen2Model.get_input_embeddings", to="embed_input_ids"),
        Renamed(
            "vllm.model_executor.models.qwen3_moe:Qwen3MoeModel.get_input_embeddings", to="embed_input_ids"
        ),
        Renamed(
            "vllm_ascend.torchair.models.qwen2:CustomQwen2ForCausalLM.embed_input_ids",
            to="get_input_embeddings",
        ),
    ],
)
