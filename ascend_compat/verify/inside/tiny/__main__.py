"""Writes the tiny models. A subfolder `float` is the plain model that its parent stands for."""

from __future__ import annotations

import json
from pathlib import Path

from safetensors.numpy import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from ascend_compat.verify.inside.job import main
from ascend_compat.verify.inside.tiny import configs, deepseek_v4, derived, drafters, low_bit, sparse
from ascend_compat.verify.inside.tiny.weights import Config, Weights, random_weights

_CHAT = "{% for message in messages %}{{ message.role }}: {{ message.content }}\n{% endfor %}assistant:"


def _write_json(file: Path, content: object) -> None:
    file.write_text(json.dumps(content, indent=2), encoding="utf-8")


def _write_tokenizer(folder: Path, sees_images: bool) -> None:
    """One token for each byte."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({symbol: index for index, symbol in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    settings = {
        "tokenizer_class": "PreTrainedTokenizerFast",
        "eos_token": alphabet[2],
        "chat_template": _CHAT,
    }
    if sees_images:
        tokenizer.add_special_tokens(list(configs.VISION_TOKENS))
        settings["tokenizer_class"] = "Qwen2TokenizerFast"
        _write_json(folder / "preprocessor_config.json", configs.IMAGE_PROCESSOR)
    tokenizer.save(str(folder / "tokenizer.json"))
    _write_json(folder / "tokenizer_config.json", settings)


def _write_model(folder: Path, config: Config, weights: Weights) -> None:
    folder.mkdir(parents=True)
    _write_json(folder / "config.json", config)
    save_file(weights, folder / "model.safetensors", metadata={"format": "pt"})
    _write_tokenizer(folder, "vision_config" in config)


def write(folder: str) -> None:
    root = Path(folder)
    plain = {
        "dense": configs.DENSE,
        "moe": configs.MOE,
        "many-experts": configs.MOE | {"n_routed_experts": 32},  # two for each of sixteen ranks
        "qwen3": configs.QWEN3,
        "qwen3-moe": configs.QWEN3_MOE,
        "windowed": configs.WINDOWED,
        "hybrid": configs.HYBRID,
        "vision": configs.VISION,
    }
    weights = {name: random_weights(config) for name, config in plain.items()}
    for name, config in plain.items():
        _write_model(root / name, config, weights[name])
    _write_model(
        root / "mtp", configs.MOE | {"num_nextn_predict_layers": 1}, derived.with_mtp(weights["moe"])
    )
    _write_model(root / "eagle", configs.DENSE | {"num_hidden_layers": 1}, derived.eagle(weights["dense"]))
    for name, drafter in drafters.models(weights).items():
        _write_model(root / name, *drafter)

    adapter, merged = derived.adapter(weights["qwen3"])
    _write_model(root / "adapter" / "float", configs.QWEN3, merged)
    _write_json(root / "adapter" / "adapter_config.json", derived.ADAPTER)
    save_file(adapter, root / "adapter" / "adapter_model.safetensors")

    stored, meant = derived.quantised(weights["qwen3"])
    stored, description = derived.for_modelslim(stored)
    _write_model(root / "w8a8", configs.QWEN3, stored)
    _write_json(root / "w8a8" / "quant_model_description.json", description)
    _write_model(root / "w8a8" / "float", configs.QWEN3, meant)

    # Every expert is chosen, since rounding to eight bits would tip the router's close choices.
    config = configs.QWEN3_MOE | {"num_experts_per_tok": configs.QWEN3_MOE["num_experts"]}
    stored, meant = derived.quantised(weights["qwen3-moe"])
    _write_model(root / "compressed", config | {"quantization_config": derived.COMPRESSED_TENSORS}, stored)
    _write_model(root / "compressed" / "float", config, meant)

    stored, meant = low_bit.w4a16(weights["qwen3-moe"])
    _write_model(root / "w4a16", config | {"quantization_config": low_bit.W4A16}, stored)
    _write_model(root / "w4a16" / "float", config, meant)
    for name, config, quantise in (
        ("w4a8", low_bit.GLM4_MOE, low_bit.w4a8_with_int8_cache),
        ("mx", configs.QWEN3_MOE, low_bit.mx),
    ):
        stored, description = quantise(random_weights(config))
        _write_model(root / name, config, stored)
        _write_json(root / name / "quant_model_description.json", description)
    _write_model(root / "sparse", sparse.CONFIG, sparse.weights())
    _write_model(root / "deepseek-v4", deepseek_v4.CONFIG, deepseek_v4.weights())


if __name__ == "__main__":
    main(write)
