"""A tiny Gemma 4, whose full-attention layer has a larger head and fewer KV heads than its sliding one."""

SIZES = {"hidden_size": 128, "intermediate_size": 128, "num_attention_heads": 2, "num_key_value_heads": 2}
TEXT = {
    **SIZES,
    "vocab_size": 256,
    "num_hidden_layers": 2,
    "layer_types": ["sliding_attention", "full_attention"],
    "hidden_size_per_layer_input": 0,
    "head_dim": 128,
    "global_head_dim": 256,
    "attention_k_eq_v": True,
    "num_global_key_value_heads": 1,
}
VISION = {**SIZES, "num_hidden_layers": 1, "head_dim": 64, "position_embedding_size": 64}


def saved_in(folder):
    """The model as transformers runs it."""
    import torch
    from transformers import Gemma4Config, Gemma4ForConditionalGeneration

    torch.manual_seed(0)
    model = Gemma4ForConditionalGeneration(Gemma4Config(text_config=TEXT, vision_config=VISION)).eval()
    model.save_pretrained(folder)
    return model
