"""For each supported architecture, its model type and the sizes that differ from its config class's defaults.

Only what outlasts shrinking is here: the sizes of heads, the rope, the routing and the kinds of layers.
"""

from __future__ import annotations

from typing import Any

Sizes = dict[str, Any]

# These numbers are from the published config.json of the model that each name suggests.
_YARN = {"rope_type": "yarn", "beta_fast": 32.0, "beta_slow": 1.0, "factor": 40.0, "rope_theta": 10000.0}
_MLA = {"kv_lora_rank": 512, "q_lora_rank": 1536, "qk_nope_head_dim": 128, "qk_rope_head_dim": 64}
_ROUTING = {"scoring_func": "sigmoid", "topk_method": "noaux_tc", "norm_topk_prob": True, "moe_layer_freq": 1}
_DEEPSEEK_V3: Sizes = {
    **_MLA,
    **_ROUTING,
    "max_position_embeddings": 163840,
    "rope_parameters": _YARN
    | {"mscale": 1.0, "mscale_all_dim": 1.0, "original_max_position_embeddings": 4096},
    "routed_scaling_factor": 2.5,
}
_INDEXER = {"index_head_dim": 128, "index_n_heads": 64, "index_topk": 2048}
_DEEPSEEK_V4: Sizes = {
    **_ROUTING,
    **_INDEXER,
    "compress_ratios": [0, 4, 128],  # one layer of each kind, of 43
    "compress_rope_theta": 160000,
    "hc_eps": 1e-6,
    "hc_mult": 4,
    "hc_sinkhorn_iters": 20,
    "head_dim": 512,
    "hidden_act": "silu",
    "hidden_size": 4096,
    "index_topk": 512,
    "max_position_embeddings": 16384,  # a 64th of the published table, which is slow to trace
    "moe_intermediate_size": 2048,
    "n_routed_experts": 256,
    "n_shared_experts": 1,
    "num_attention_heads": 64,
    "num_experts_per_tok": 6,
    "num_hash_layers": 1,
    "num_hidden_layers": 3,
    "num_key_value_heads": 1,
    "o_groups": 2,  # 8 as published, but a miniature has four heads
    "o_lora_rank": 1024,
    "q_lora_rank": 1024,
    "qk_rope_head_dim": 64,
    "rms_norm_eps": 1e-6,
    "rope_scaling": _YARN | {"factor": 16.0, "original_max_position_embeddings": 1024},
    "rope_theta": 10000.0,
    "routed_scaling_factor": 1.5,
    "scoring_func": "sqrtsoftplus",
    "sliding_window": 128,
    "swiglu_limit": 10.0,
    "vocab_size": 129280,
}
_GLM_5: Sizes = {
    **_ROUTING,
    **_INDEXER,
    "first_k_dense_replace": 3,
    "index_n_heads": 32,
    "indexer_rope_interleave": True,
    "qk_nope_head_dim": 192,
    "rope_interleave": True,
    "v_head_dim": 256,
}
_GEMMA_4: Sizes = {
    "attention_k_eq_v": True,
    "enable_moe_block": True,
    "final_logit_softcapping": 30.0,
    "hidden_size_per_layer_input": 0,
    "moe_intermediate_size": 704,
    "num_experts": 128,
    "num_global_key_value_heads": 2,
    "sliding_window": 1024,
    "top_k_experts": 8,
}
_KIMI_K2 = _DEEPSEEK_V3 | {
    "first_k_dense_replace": 1,
    "n_group": 1,
    "topk_group": 1,
    "routed_scaling_factor": 2.827,
}
_KIMI_K3: Sizes = {
    **_MLA,
    "activation_situ_beta": 4.0,
    "activation_situ_linear_beta": 25.0,
    "attn_res_block_size": 12,
    "first_k_dense_replace": 1,
    "hidden_act": "situ",
    "latent_moe_use_norm": True,
    "linear_attn_config": {
        "full_attn_layers": [2],  # every fourth as published, but a miniature has two layers
        "kda_layers": [1],
        "gate_lower_bound": -5.0,
        "head_dim": 128,
        "num_heads": 96,
        "short_conv_kernel_size": 4,
        "use_full_rank_gate": True,
    },
    "mla_use_nope": True,
    "mla_use_output_gate": True,
    "moe_intermediate_size": 3072,
    "num_experts": 896,
    "num_experts_per_token": 16,
    "num_shared_experts": 2,
    "routed_expert_hidden_size": 256,  # 3,584 as published, which shrinking would keep
    "v_head_dim": 128,
}
_MINIMAX_M2: Sizes = {
    "rotary_dim": 64,
    "scoring_func": "sigmoid",
    "use_qk_norm": True,
    "use_routing_bias": True,
}
_GROUPED: Sizes = {"head_dim": 128, "num_key_value_heads": 8}
_QWEN3_MOE: Sizes = _GROUPED | {"norm_topk_prob": True}
_MROPE = {"rope_type": "default", "rope_theta": 5e6, "mrope_interleaved": True}
_QWEN3_5: Sizes = {
    "rope_parameters": _MROPE
    | {"mrope_section": [11, 11, 10], "rope_theta": 1e7, "partial_rotary_factor": 0.25}
}
_LLAMA_3: Sizes = _GROUPED | {
    "max_position_embeddings": 131072,
    "rope_parameters": {
        "rope_type": "llama3",
        "rope_theta": 5e5,
        "factor": 8.0,
        "low_freq_factor": 1.0,
        "high_freq_factor": 4.0,
        "original_max_position_embeddings": 8192,
    },
}

# No published config was at hand for the models below. These fill the gaps in their classes' defaults.
_QWEN2_VL: Sizes = {
    "rope_parameters": {"rope_type": "default", "rope_theta": 1e6, "mrope_section": [16, 24, 24]}
}
_QWEN3_VL: Sizes = {"rope_parameters": _MROPE | {"mrope_section": [24, 20, 20]}}
_MINICPM: Sizes = {"scale_emb": 12, "scale_depth": 1.4, "dim_model_base": 256}
_TOWER: Sizes = {
    "hidden_size": 256,
    "image_size": 224,
    "intermediate_size": 256,
    "layer_norm_eps": 1e-5,
    "num_attention_heads": 4,
    "num_channels": 3,
    "num_hidden_layers": 2,
    "patch_size": 14,
}
_OMNI: Sizes = {
    "text_config": _QWEN3_MOE | _QWEN3_VL | {"tie_word_embeddings": False},
    "vision_config": {"image_size": 768, "apply_vit_abs_pos_embed": True, "out_hidden_size": 2048},
}
_ENCODER: Sizes = {"position_embedding_type": "absolute"}
_DEEPSEEK_V41: Sizes = _DEEPSEEK_V4 | {
    "candidate_block_size": 8,
    "candidate_source_layer_id": 2,
    "candidate_topk_blocks": 2048,
    "compress_ratios": [0, 2, 1],
    "engram_layer_ids": [],
    "index_source_layer_ids": [1, 2],
    "kv_source_layer_ids": [1, 2],
    "num_hash_layers": 0,
}
_DEEPSEEK_OCR: Sizes = {
    "language_config": {
        **dict.fromkeys(
            ("kv_lora_rank", "q_lora_rank", "qk_nope_head_dim", "qk_rope_head_dim", "v_head_dim"), 0
        ),
        "architectures": ["DeepseekForCausalLM"],
        "hidden_size": 1280,
        "intermediate_size": 256,
        "moe_intermediate_size": 256,
        "n_group": 1,
        "n_routed_experts": 8,
        "num_attention_heads": 10,
        "num_experts_per_tok": 2,
        "num_hidden_layers": 2,
        "num_key_value_heads": 10,
        "topk_group": 1,
    },
    "text_config": None,  # its class makes this from `language_config`, and cannot read it back
    "tile_tag": "2D",
}
_MINIMAX_M3: Sizes = {
    "text_config": _MINIMAX_M2
    | {"use_gemma_norm": True, "routed_scaling_factor": 2.0, "n_shared_experts": 1},
    "vision_config": _TOWER
    | {"img_token_compression_config": {"spatial_merge_size": 2, "temporal_patch_size": 2}},
}
_GLM_5_NEXT: Sizes = {
    **_ROUTING,
    **_INDEXER,
    "index_kpool_always_select_tail": True,
    "indexer_rope_interleave": False,
    "layer_types": ["linear_attention"] * 3 + ["deepseek_sparse_attention"],
    "mhc": True,
    "mla_use_nope": True,
    "num_hidden_layers": 4,
    "num_nextn_predict_layers": 0,
    "swiglu_limit": 10.0,
}
_HY_V3: Sizes = {
    "expert_hidden_dim": 256,
    "first_k_dense_replace": 1,
    "moe_intermediate_size": 256,  # transformers' name for the same size
    "route_norm": True,
    "router_scaling_factor": 2.5,
}
_QWEN4: Sizes = _QWEN3_5 | {
    "indexer_budget": 2048,
    "indexer_compress_ratio": 4,
    "indexer_head_dim": 128,
    "indexer_kv_heads": 1,
    "indexer_n_heads": 4,
    "output_gate_type": "sigmoid",
}
_KIMI_K31: Sizes = _KIMI_K3 | {
    "dsa_config": {"dsa_layers": [2], "index_head_dim": 128, "index_k_norm_type": "layernorm"}
}
_QWEN3_ASR: Sizes = {
    "model_type": "qwen3_asr",
    "audio_config": {"conv_chunksize": 500},
    "text_config": _GROUPED | _QWEN3_VL,
}
_STEP5: Sizes = {
    "architectures": ["Step5ForCausalLM"],
    "head_dim": 128,
    "need_fp32_gate": True,
    "num_attention_groups": 1,
    "use_moe_router_bias": True,
}
_ULTRAVOX: Sizes = {
    "text_config": _LLAMA_3
    | {
        "hidden_size": 4096,
        "intermediate_size": 256,
        "num_attention_heads": 32,
        "num_hidden_layers": 2,
        "vocab_size": 32000,
    },
    "vocab_size": 32000,
    "wrapped_model_config": None,
}
_HY_V4_FLASH: Sizes = {"full_nope": False, "gate_groups": 1, "o_groups": 1, "qk_norm": True}
_MOLMO: Sizes = {
    "attention_layer_norm": False,
    "embedding_size": 151936,
    "layer_norm_eps": 1e-6,
    "layer_norm_type": "rms",
    "norm_after": False,
    "qkv_bias": True,
    "weight_tying": False,
}
_PHI3_VISION: Sizes = {
    "embd_layer": {
        "hd_transform_order": "sub_glb",
        "projection_cls": "mlp",
        "use_hd_transform": True,
        "with_learnable_separator": True,
    },
    "img_processor": {"image_dim_out": 1024, "num_img_tokens": 144},
}

#: A model that brings its own config class has the type of a class with the same keys.
MODELS: dict[str, tuple[str, Sizes]] = {
    "AriaForConditionalGeneration": ("aria", {"text_config": {"model_type": "aria_text"}}),
    "BaichuanForCausalLM": ("qwen2", {"model_max_length": 4096}),
    "BertModel": ("bert", {}),
    "CohereAsrForConditionalGeneration": ("cohere_asr", {}),
    "DeepseekOCR2ForCausalLM": ("deepseek_vl_v2", _DEEPSEEK_OCR),
    "DeepseekV2ForCausalLM": ("deepseek_v2", {"num_experts_per_tok": 6, "n_group": 1, "topk_group": 1}),
    "DeepseekV32ForCausalLM": ("deepseek_v32", _DEEPSEEK_V3 | _INDEXER),
    "DeepseekV3ForCausalLM": ("deepseek_v3", _DEEPSEEK_V3),
    "DeepseekV41ForCausalLM": ("deepseek_v41", {"text_config": _DEEPSEEK_V41}),
    "DeepseekV4ForCausalLM": ("deepseek_v4", _DEEPSEEK_V4),
    "DeepseekV4ForConditionalGeneration": ("deepseek_v4", _DEEPSEEK_V4),
    "Ernie4_5ForCausalLM": ("ernie4_5", {}),
    "Ernie4_5_MoeForCausalLM": ("ernie4_5_moe", {}),
    "Gemma2ForCausalLM": ("gemma2", {}),
    "Gemma3ForCausalLM": ("gemma3_text", {}),
    "Gemma3ForConditionalGeneration": ("gemma3", {}),
    "Gemma4ForCausalLM": ("gemma4", {"text_config": _GEMMA_4, "vision_config": {}}),
    "Gemma4ForConditionalGeneration": ("gemma4", {"text_config": _GEMMA_4, "vision_config": {}}),
    "Glm4MoeForCausalLM": ("glm4_moe", {"head_dim": 128}),
    "Glm5NextForConditionalGeneration": ("glm5_next", {"text_config": _GLM_5_NEXT}),
    "GlmMoeDsaForCausalLM": ("glm_moe_dsa", _GLM_5),
    "HYV3ForCausalLM": ("hy_v3", _HY_V3),
    "HYV4FlashVLForConditionalGeneration": ("hy_v4_flash_vl", {"text_config": _HY_V4_FLASH}),
    "HYV4ForCausalLM": ("hy_v4", {"num_hidden_layers": 2, "layer_types": ["deepseek_sparse_attention"] * 2}),
    "HYV4VLForConditionalGeneration": ("hy_v4_vl", {}),
    "InternLM2ForCausalLM": ("qwen2", {"num_key_value_heads": 8}),
    "KimiK25ForConditionalGeneration": ("kimi_k25", {"text_config": _KIMI_K2}),
    "KimiK31ForConditionalGeneration": ("kimi_k31", {"text_config": _KIMI_K31}),
    "KimiK3ForCausalLM": ("kimi_linear", _KIMI_K3),
    "KimiK3ForConditionalGeneration": ("kimi_k3", {"text_config": _KIMI_K3}),
    "LlamaForCausalLM": ("llama", _LLAMA_3),
    "LlavaNextForConditionalGeneration": ("llava_next", {"text_config": {"model_type": "llama"}}),
    "LlavaNextVideoForConditionalGeneration": (
        "llava_next_video",
        {"text_config": {"model_type": "llama"}},
    ),
    "MiniCPM3ForCausalLM": ("qwen2", _MINICPM | _MLA | {"v_head_dim": 128}),
    "MiniCPMForCausalLM": ("qwen2", _MINICPM),
    "MiniCPMV": (
        "qwen2",
        {"version": 2.6, "query_num": 64, "drop_vision_last_layer": False, "vision_config": _TOWER},
    ),
    "MiniMaxM2ForCausalLM": ("minimax_m2", _MINIMAX_M2),
    "MiniMaxM3SparseForConditionalGeneration": ("minimax_m3_vl", _MINIMAX_M3),
    "MiniMaxText01ForCausalLM": ("minimax", {}),
    "Mistral3ForConditionalGeneration": ("mistral3", {}),
    "MistralForCausalLM": ("mistral", {}),
    "MolmoForCausalLM": ("qwen2", _MOLMO),
    "PaddleOCRVLForConditionalGeneration": ("paddleocr_vl", {}),
    "Phi3ForCausalLM": ("phi3", {}),
    "Phi3VForCausalLM": ("phi3", _PHI3_VISION),
    "Qwen2AudioForConditionalGeneration": ("qwen2_audio", {}),
    "Qwen2ForCausalLM": ("qwen2", {"num_key_value_heads": 8}),
    "Qwen2ForRewardModel": ("qwen2", {"num_key_value_heads": 8}),
    "Qwen2VLForConditionalGeneration": ("qwen2_vl", {"text_config": _QWEN2_VL}),
    "Qwen3ASRForConditionalGeneration": ("qwen3_asr", {"thinker_config": _QWEN3_ASR}),
    "Qwen3ForCausalLM": ("qwen3", _GROUPED),
    "Qwen3MoeForCausalLM": ("qwen3_moe", _QWEN3_MOE),
    "Qwen3NextForCausalLM": ("qwen3_next", {}),
    "Qwen3OmniMoeForConditionalGeneration": ("qwen3_omni_moe", {"thinker_config": _OMNI}),
    "Qwen3OmniMoeThinkerForConditionalGeneration": ("qwen3_omni_moe_thinker", _OMNI),
    "Qwen3VLForConditionalGeneration": (
        "qwen3_vl",
        {"text_config": _GROUPED | _QWEN3_VL, "vision_config": {"out_hidden_size": 4096}},
    ),
    "Qwen3VLMoeForConditionalGeneration": (
        "qwen3_vl_moe",
        {"text_config": _QWEN3_MOE | _QWEN3_VL, "vision_config": {"out_hidden_size": 2048}},
    ),
    "Qwen3_5ForConditionalGeneration": ("qwen3_5", {"text_config": _QWEN3_5}),
    "Qwen3_5MoeForConditionalGeneration": ("qwen3_5_moe", {"text_config": _QWEN3_5}),
    "Qwen4ExpForConditionalGeneration": ("qwen4_exp", {"text_config": _QWEN4}),
    "Qwen4MoeForConditionalGeneration": ("qwen4_exp", {"text_config": _QWEN4}),
    "SiglipModel": ("siglip", {}),
    "Step5ForConditionalGeneration": ("step5_vl", {"text_config": _STEP5}),
    "UltravoxModel": ("ultravox", _ULTRAVOX),
    "XLMRobertaForSequenceClassification": ("xlm-roberta", _ENCODER),
    "XLMRobertaModel": ("xlm-roberta", _ENCODER),
}
