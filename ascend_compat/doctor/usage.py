"""What a launch would use, from its flags and its model's `config.json`, without vLLM."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any

from ascend_compat.command.grammar import Defaults
from ascend_compat.command.reading import Reading, drafter_in_flags
from ascend_compat.doctor.model import DESCRIPTION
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
_DRAFTERS = ("ngram", "eagle3", "eagle", "dflash", "dspark")
_NO_DEFAULTS = Defaults()


class _Section(SimpleNamespace):
    """A section of vLLM's config, in which whatever the command does not set is off."""

    def __getattr__(self, name: str) -> None:
        return None


def options_of(reading: Reading) -> Iterator[tuple[str, object]]:
    """Yield each value that is neither off nor its default, by the dotted path of vLLM's argument."""
    settings = reading.grammar.settings
    for path, value in reading.given():
        flag, dot, keys = path.partition(".")
        if value and (path not in settings or value != settings[path].default):
            yield f"{settings[flag].dest}{dot}{keys}", value


def features_of(
    model: dict[str, Any],
    arguments: Mapping[str, Any],
    chip: str | None = None,
    defaults: Defaults = _NO_DEFAULTS,
) -> list[str]:
    """Run each feature's own test, on the config that these arguments and the plugin's defaults give."""
    with chips.assuming(chip):
        return recognition.in_config(feature_files(), _config(model, arguments, defaults))


def _config(model: dict[str, Any], arguments: Mapping[str, Any], defaults: Defaults) -> _Section:
    given = {name: value for name, value in arguments.items() if value is not None}
    facts = _model(model, given)
    generates = facts["runner_type"] == "generate"
    by_default = {
        **dict.fromkeys(_SIZES, 1),
        "async_scheduling": defaults.async_scheduling and generates,
        "enable_prefix_caching": defaults.hybrid_prefix_caching or not facts["is_hybrid"],
    }
    derived = {
        "use_ray": given.get("distributed_executor_backend") == "ray",
        "cache_dtype": given.get("kv_cache_dtype", "auto"),
    }
    flat = _Section(**{**by_default, **given, **derived, **facts})
    runner = os.environ.get("VLLM_USE_V2_MODEL_RUNNER")
    return _Section(
        **dict.fromkeys(("model_config", "parallel_config", "scheduler_config", "cache_config"), flat),
        load_config=flat,
        aux_output_config=flat,
        offload_config=_Section(uva=flat, prefetch=flat),
        lora_config=given.get("enable_lora"),
        additional_config=_object(given, "additional_config"),
        speculative_config=_drafter(given),
        compilation_config=_compilation(given, defaults),
        quant_config=_Section(quant_description=model.get(DESCRIPTION) or {}),
        use_v2_model_runner=runner == "1" if runner else defaults.v2_runner,
        **{name: _Section(**_object(given, name)) if name in given else None for name in _SECTIONS},
    )


def _object(given: Mapping[str, Any], name: str) -> dict[str, Any]:
    return given[name] if isinstance(given.get(name), dict) else {}


def _drafter(given: Mapping[str, Any]) -> _Section | None:
    """Without a method, vLLM tells it from the draft model, and mostly from that model's name."""
    drafts = {**_object(given, "speculative_config"), **drafter_in_flags(given)}
    if not drafts:
        return None
    named = (each for each in _DRAFTERS if each in str(drafts.get("model")).lower())
    return _Section(**{**drafts, "method": drafts.get("method") or next(named, "draft_model")})


def _compilation(given: Mapping[str, Any], defaults: Defaults) -> _Section:
    own = {key: each for key, each in _object(given, "compilation_config").items() if each is not None}
    compiles = str(own.get("mode", own.get("level", given.get("optimization_level")))) not in ("0", "NONE")
    graphs = str(own.get("cudagraph_mode", defaults.cudagraph_mode if compiles else "NONE")).upper()
    eager = given.get("enforce_eager")
    return _Section(
        mode=defaults.compiles and compiles and not eager,
        cudagraph_mode="NONE" if eager else graphs,
        pass_config=_Section(**_object(own, "pass_config")),
    )


def _model(model: dict[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    text = text_of(model)
    kinds = " ".join(map(str, text.get("layer_types") or ()))
    recurrent = any(key.startswith(("linear_", "mamba_", "hybrid_")) for key in text)
    quantisation = (model.get("quantization_config") or {}).get("quant_method")
    generates = re.search("CausalLM|Generation|LMHead|Chat", " ".join(model["architectures"]))
    runner, length = given.get("runner", "auto"), given.get("max_model_len", -1)
    if runner == "auto":
        runner = "generate" if generates and given.get("convert", "auto") in ("auto", "none") else "pooling"
    return {
        "hf_config": SimpleNamespace(**model),
        "hf_text_config": SimpleNamespace(**{"model_type": None, **text}),
        "quantization": given.get("quantization")
        or quantisation
        or ("ascend" if DESCRIPTION in model else None),
        "runner_type": runner,
        "is_multimodal_model": "vision_config" in model or "thinker_config" in model,
        "is_hybrid": recurrent or any(kind in kinds for kind in ("linear", "mamba", "conv")),
        "max_model_len": length if length > 0 else int(text.get("max_position_embeddings") or sys.maxsize),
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
