"""Reads a command, and writes the miniature of each model that it names."""

from __future__ import annotations

import contextlib
import json
import os
import re
from pathlib import Path
from typing import Any

from ascend_compat.errors import CompatError, ShimError, UnsupportedError
from ascend_compat.model_files import read_config, read_object
from ascend_compat.verify.inside import peers
from ascend_compat.verify.inside.job import main
from ascend_compat.verify.inside.miniature import checkpoint, files, flags, shrink, vocabulary
from ascend_compat.verify.inside.miniature.shrink import Config

_PATHS = ("tokenizer", "chat_template", "generation_config", "tool_parser_plugin", "reasoning_parser_plugin")
_DTYPE = ("dtype", "torch_dtype")  # transformers 4.56 renamed it
_DESCRIPTION = "quant_model_description.json"
#: Some models load their image processor even for text. Only Kimi's has settings without a default.
_PROCESSOR = {
    "media_proc_cfg": {
        "merge_kernel_size": 2,
        "temporal_merge_kernel_size": 4,
        "image_mean": [0.5] * 3,
        "image_std": [0.5] * 3,
    }
}
_EAGLE3_LAYERS = 7  # with fewer, the three layers that it reads are not three


def prepare(arguments: list[str], cwd: str, folder: str) -> dict[str, Any]:
    os.chdir(cwd)
    try:
        return _prepare(flags.given(arguments), Path(folder))
    except (ShimError, UnsupportedError):
        raise
    except CompatError as error:
        return {"mistake": str(error)}


def _prepare(given: dict[str, Any], folder: Path) -> dict[str, Any]:
    drafts = json.loads(given.get("speculative_config", "{}"))
    drafter = drafts.get("model") if drafts.get("model") not in ("ngram", "suffix") else None
    model, trusted = folder / "model", bool(given.get("trust_remote_code"))
    config = _fetch(given["model"], given.get("revision"), model, trusted)
    experts = peers.rank_count(given) if given.get("enable_expert_parallel") else 0
    layout = shrink.Layout(max(2, int(given.get("tensor_parallel_size", 1))), experts)
    own_words = "tokenizer" in given or vocabulary.has_tokenizer(model)
    if not own_words:
        _supply_tokenizer(model)
    layers = _EAGLE3_LAYERS if drafter else 2
    small = _shrink(config if own_words else vocabulary.shrunk(config), model, layers, trusted, layout)
    text, (architecture, *_) = shrink.text_of(small), config["architectures"]
    paths = {name: os.path.abspath(given[name]) for name in _PATHS if os.path.exists(given.get(name, ""))}
    given |= paths
    if drafter:
        own = _fetch(drafter, drafts.get("revision"), folder / "draft", trusted)
        own = own if own_words else vocabulary.shrunk(own)
        heads = {"head_dim": own.get("head_dim") or own["hidden_size"] // own["num_attention_heads"]}
        small_draft = _shrink(heads | own, folder / "draft", 1, trusted, layout)
        widths = {key: text["hidden_size"] for key in ("hidden_size", "target_hidden_size") if key in own}
        _write(folder / "draft" / "config.json", small_draft | widths)
        given["speculative_config"] = json.dumps(drafts | {"model": str(folder / "draft")})
    quantised = "quantization" in given or any(
        ("quantization_config" in config, "quantization_config" in text, (model / _DESCRIPTION).exists())
    )
    headed = drafter or "mtp" in drafts.get("method", "")
    return {
        "given": given,
        "folder": str(model),
        "files": list(paths.values()),
        "dtype": next((part[key] for part in (config, text) for key in _DTYPE if part.get(key)), None),
        "model_type": config.get("model_type"),
        "wants_checkpoint": not (quantised or headed or given.get("load_format") == "dummy"),
        "in_transformers": bool(checkpoint.model_class(architecture)),
        "sees": "vision_config" in config,
        "has_tokenizer": own_words,
        "architecture": architecture,
        "like": "w8a8" if quantised else _like(text),
        "longest": text.get("max_position_embeddings") or text.get("n_positions") or 2**20,
        "blocks": 256 if "compress_ratios" in text else 64,  # compressors keep their state in small blocks
        "chunks": bool(re.search("CausalLM|Generation|LMHead", architecture)) and "runner" not in given,
        "shrunk": list(shrink.differences(config, small)),
    }


def _supply_tokenizer(model: Path) -> None:
    vocabulary.write_tokenizer(model)
    if not (processor := model / "preprocessor_config.json").exists():
        _write(processor, _PROCESSOR)
    if (generation := model / "generation_config.json").exists():
        _write(generation, vocabulary.shrunk(read_object(generation, "generation_config.json of the model")))


def _like(text: Config) -> str:
    """The feature whose rounding this model has."""
    if any("linear" in kind or "mamba" in kind for kind in text.get("layer_types") or ()):
        return "hybrid"
    if "kv_lora_rank" in text:
        return "moe"
    return "expert-parallel" if any("experts" in key for key in text) else "dense"


def _fetch(name: str, revision: str | None, folder: Path, trusted: bool) -> Config:
    from vllm.plugins import load_general_plugins
    from vllm.transformers_utils.config import get_config

    files.copy(name, revision, folder, code=trusted)
    written = read_config(folder / "config.json", f"config.json of {name}")
    load_general_plugins()
    try:
        loaded = get_config(str(folder), trusted)
    except Exception as error:  # a config class, or remote code, may raise anything
        if "auto_map" in written and not trusted:
            raise CompatError(
                f"{name} needs its own code. If you trust it, add --trust-remote-code."
            ) from None
        if isinstance(error, UnsupportedError) or "does not recognize this architecture" in str(error):
            raise  # the model is too new for the pair, which is an answer
        cause = " ".join(str(error).replace(str(folder), name).split())
        raise CompatError(f"this pair cannot read config.json of {name}: {cause}") from None
    return shrink.completed(written, loaded.to_dict())


def _shrink(config: Config, folder: Path, least: int, trusted: bool, layout: shrink.Layout) -> Config:
    from vllm.transformers_utils.config import get_config

    described = (folder / _DESCRIPTION).exists()
    description = read_object(folder / _DESCRIPTION, f"{_DESCRIPTION} of the model") if described else {}
    formats = shrink.formats_by_layer(description, shrink.layers_of(config))
    for layers in (least, shrink.layers_of(config)):
        small = shrink.shrunk(config, least=layers, formats=formats, layout=layout)
        _write(folder / "config.json", shrink.with_draft_layers_moved(small, config, small))
        with contextlib.suppress(Exception):  # its class may tie other keys to the number of layers
            get_config(str(folder), trusted)
            break
    if described:
        _write(folder / _DESCRIPTION, shrink.with_draft_layers_moved(description, config, small))
    return small


def _write(file: Path, content: object) -> None:
    file.write_text(json.dumps(content, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main(prepare)
