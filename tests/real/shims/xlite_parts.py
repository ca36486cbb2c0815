"""Models for the plugin's xlite adapters."""

from tests.real import pair

EXPERTS, LAYERS = 4, 2
SIZES = {
    "vocab_size": 256,
    "hidden_size": 128,
    "intermediate_size": 64,
    "num_hidden_layers": LAYERS,
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
    "head_dim": 128,
    "num_experts_per_tok": 2,
    "bos_token_id": 1,
    "eos_token_id": 2,
}
#: One model for each MoE adapter, with the checkpoint's names for an expert's block, gate, up and down.
MODELS = {
    "qwen3_moe": (
        {"num_experts": EXPERTS, "moe_intermediate_size": 64},
        ("mlp", "gate_proj", "up_proj", "down_proj"),
    ),
    "glm4_moe": (
        {"n_routed_experts": EXPERTS, "moe_intermediate_size": 64, "first_k_dense_replace": 0},
        ("mlp", "gate_proj", "up_proj", "down_proj"),
    ),
    "minimax_m2": (
        {"num_local_experts": EXPERTS, "rotary_dim": 64, "scoring_func": "sigmoid", "use_routing_bias": True},
        ("block_sparse_moe", "w1", "w3", "w2"),
    ),
}
TWO_RANKS = {"tensor_parallel_size": 2, "enable_expert_parallel": True}


def xlite_options(folder, model_type):
    """Writes a checkpoint with random weights, and gives the engine arguments for it."""
    from transformers import AutoConfig, AutoModelForCausalLM, set_seed

    set_seed(0)
    config = AutoConfig.for_model(model_type, **SIZES, **MODELS[model_type][0])
    AutoModelForCausalLM.from_config(config).save_pretrained(folder / model_type)
    return {
        "model": str(folder / model_type),
        "tokenizer": pair.tiny_model(),
        "additional_config": {"xlite_graph_config": {"enabled": True, "full_mode": True}},
    }
