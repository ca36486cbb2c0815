"""The features that a launch would use: each one's own test, on the part of a config that the flags give."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping
from types import SimpleNamespace as Section
from typing import Any

from ascend_compat.declare.feature import recognises
from ascend_compat.resolve.features import feature, feature_files
from ascend_compat.verify.inside.miniature.shrink import text_of


def features_of(model: dict[str, Any], flags: Mapping[str, Any], variables: Mapping[str, str]) -> list[str]:
    """What only vLLM's or the plugin's defaults turn on, such as a kind of graph, is not found."""
    from unittest import mock  # slow to import, and most runs ask no question

    given = {name.lstrip("-").replace("-", "_"): value for name, value in flags.items()}
    config = _config(model, given)
    used = []
    with mock.patch.dict(os.environ, variables):
        for id in feature_files():
            with contextlib.suppress(TypeError):  # a flag's value is of the wrong type, as vLLM will say
                used += [id] * recognises(feature(id).in_use, config)
    return used


def _config(model: dict[str, Any], given: dict[str, Any]) -> Section:
    def section(name: str, **defaults: Any) -> Section | None:
        return Section(**{**defaults, **given[name]}) if isinstance(given.get(name), dict) else None

    sizes = ("tensor", "pipeline", "data", "decode_context", "prefill_context")
    settings = {f"{kind}_parallel_size": 1 for kind in sizes}
    settings |= dict.fromkeys(("enable_expert_parallel", "enable_eplb", "enforce_eager"), False) | given
    ranks = [settings[f"{kind}_parallel_size"] for kind in sizes[:3]]
    flat = Section(
        **{
            **settings,
            "use_ray": given.get("distributed_executor_backend") == "ray",
            "world_size_across_dp": max(each for each in [*ranks, 1] if isinstance(each, int)),
            "cache_dtype": given.get("kv_cache_dtype", "auto"),
            **_model(model, given),
        }
    )
    return Section(
        **dict.fromkeys(("model_config", "parallel_config", "scheduler_config", "cache_config"), flat),
        load_config=flat,
        lora_config=given.get("enable_lora"),
        additional_config=given.get("additional_config", {}),
        speculative_config=section("speculative_config", method="draft_model"),
        **{f"{name}_config": section(f"{name}_config") for name in _SECTIONS},
    )


_SECTIONS = ("compilation", "kv_transfer", "ec_transfer", "weight_transfer")


def _model(model: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    text = text_of(model)
    kinds = " ".join(map(str, text.get("layer_types") or ()))
    recurrent = any(key.startswith(("linear_", "mamba_", "hybrid_")) for key in text)
    quantisation = (model.get("quantization_config") or {}).get("quant_method")
    generates = any("CausalLM" in name or "Generation" in name for name in model["architectures"])
    return {
        "hf_text_config": Section(**text),
        "quantization": given.get("quantization")
        or quantisation
        or (model.get("quantised_by_ascend") and "ascend")
        or None,
        "runner_type": given.get("runner", "generate" if generates else "pooling"),
        "is_multimodal_model": "vision_config" in model or "thinker_config" in model,
        "is_hybrid": recurrent or any(kind in kinds for kind in ("linear", "mamba", "conv")),
        "use_mla": bool(text.get("kv_lora_rank")),
        "get_num_experts": lambda: any(value for key, value in text.items() if key.endswith("_experts")),
        "get_sliding_window": lambda: text.get("use_sliding_window", True) and text.get("sliding_window"),
    }
