"""What a launch would use, from its flags and its model's `config.json`, without vLLM."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any

from ascend_compat.resolve import chips
from ascend_compat.resolve.features import feature_files
from ascend_compat.support import recognition
from ascend_compat.verify.inside.miniature.shrink import text_of

_SIZES = (
    "tensor_parallel_size",
    "pipeline_parallel_size",
    "data_parallel_size",
    "decode_context_parallel_size",
    "prefill_context_parallel_size",
)
_SECTIONS = ("kv_transfer_config", "ec_transfer_config", "weight_transfer_config")


class _Section(SimpleNamespace):
    """A section of vLLM's config, in which whatever the command does not set is off."""

    def __getattr__(self, name: str) -> None:
        return None


def arguments_of(flags: Mapping[str, Any]) -> dict[str, Any]:
    """Return the flags by the names of vLLM's arguments. `--no-x` sets `x` to False."""
    arguments = {}
    for flag, value in flags.items():
        name = flag.lstrip("-").replace("-", "_")
        if name.startswith("no_") and value is True:
            name, value = name.removeprefix("no_"), False
        arguments[name] = value
    return arguments


def options_of(arguments: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """Yield each value that is not off, and each one nested in it, by its dotted path."""
    for name, value in arguments.items():
        if value:
            yield f"{prefix}{name}", value
        if isinstance(value, Mapping):
            yield from options_of(value, f"{prefix}{name}.")


def features_of(
    model: dict[str, Any], arguments: Mapping[str, Any], variables: Mapping[str, str], chip: str | None = None
) -> list[str]:
    """Run each feature's own test. What only a default turns on, such as a kind of graph, is not found."""
    from unittest import mock  # slow to import, and most runs ask no question

    with mock.patch.dict(os.environ, variables), chips.assuming(chip):
        return recognition.in_config(feature_files(), _config(model, arguments))


def _config(model: dict[str, Any], given: Mapping[str, Any]) -> _Section:
    def section(name: str, **defaults: Any) -> _Section | None:
        return _Section(**{**defaults, **given[name]}) if isinstance(given.get(name), dict) else None

    settings = {**dict.fromkeys(_SIZES, 1), **given}
    flat = _Section(
        **{
            **settings,
            "use_ray": given.get("distributed_executor_backend") == "ray",
            "cache_dtype": given.get("kv_cache_dtype", "auto"),
            **_model(model, given),
        }
    )
    compilation = section("compilation_config") or _Section()
    compilation.pass_config = _Section(**(compilation.pass_config or {}))
    return _Section(
        **dict.fromkeys(("model_config", "parallel_config", "scheduler_config", "cache_config"), flat),
        load_config=flat,
        aux_output_config=flat,
        offload_config=_Section(uva=flat, prefetch=flat),
        lora_config=given.get("enable_lora"),
        additional_config=given.get("additional_config", {}),
        speculative_config=section("speculative_config", method="draft_model"),
        compilation_config=compilation,
        quant_config=_Section(quant_description=model.get("quant_model_description") or {}),
        use_v2_model_runner=os.environ.get("VLLM_USE_V2_MODEL_RUNNER") == "1",
        **{name: section(name) for name in _SECTIONS},
    )


def _model(model: dict[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    text = text_of(model)
    kinds = " ".join(map(str, text.get("layer_types") or ()))
    recurrent = any(key.startswith(("linear_", "mamba_", "hybrid_")) for key in text)
    quantisation = (model.get("quantization_config") or {}).get("quant_method")
    generates = any("CausalLM" in name or "Generation" in name for name in model["architectures"])
    return {
        "hf_config": SimpleNamespace(**model),
        "hf_text_config": SimpleNamespace(**{"model_type": None, **text}),
        "quantization": given.get("quantization")
        or quantisation
        or ("ascend" if "quant_model_description" in model else None),
        "runner_type": given.get("runner", "generate" if generates else "pooling"),
        "is_multimodal_model": "vision_config" in model or "thinker_config" in model,
        "is_hybrid": recurrent or any(kind in kinds for kind in ("linear", "mamba", "conv")),
        "max_model_len": _context_length(given.get("max_model_len"), text),
        "dtype": dtype_of(model, given),
        "use_mla": bool(text.get("kv_lora_rank")),
        "get_num_experts": lambda: any(value for key, value in text.items() if key.endswith("_experts")),
        "get_sliding_window": lambda: text.get("use_sliding_window", True) and text.get("sliding_window"),
    }


def dtype_of(model: dict[str, Any], given: Mapping[str, Any]) -> str | None:
    """Return the type that `--dtype` names, or else the checkpoint's."""
    dtype = given.get("dtype", "auto")
    if dtype == "auto":
        named = (part.get(key) for part in (text_of(model), model) for key in ("dtype", "torch_dtype"))
        dtype = next(filter(None, named), None)
    return {"half": "float16", "float": "float32"}.get(str(dtype), str(dtype)) if dtype else None


def _context_length(given: object, text: Mapping[str, Any]) -> int:
    """vLLM reads `32k` as 32,000 and `32K` as 32,768. Without a length, it takes the model's own."""
    if found := re.fullmatch(r"(\d+(?:\.\d+)?)([kKmM]?)", str(given)):
        return int(float(found[1]) * {"": 1, "k": 10**3, "K": 2**10, "m": 10**6, "M": 2**20}[found[2]])
    return int(text.get("max_position_embeddings") or sys.maxsize)
