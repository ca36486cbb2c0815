"""The full-size config of an architecture for which no model is at hand: its config class's defaults."""

from __future__ import annotations

import copy
import json
import re
from typing import Any, Literal

from ascend_compat.verify.inside.job import main
from ascend_compat.verify.inside.miniature.checkpoint import model_class
from ascend_compat.verify.inside.miniature.model_sizes import MODELS

#: The model type of those that vLLM derives from another model, and that have no class of their own.
_BUILT_ON = {
    "AliceAIForCausalLM": "qwen3_next",
    "DomynEdgeForCausalLM": "qwen2",
    "LongcatFlashNgramForCausalLM": "longcat_flash",
}
_INKLING: dict[str, object] = {"n_shared_experts": 1, "shared_expert_sink": True}
#: What a model reads, and its class has no default for, or none that suits random weights.
_LACKING: dict[str, dict[str, object]] = {
    "AliceAIForCausalLM": {
        "kda_allow_negative_eigenvalues": False,
        "router_score_function": "sigmoid",
        "router_bias_correction": True,
        "block_attn_res_block_size": 2,
    },
    "DomynEdgeForCausalLM": {
        "head_dim": 64,
        "position_layers": ["rope", "nope"] * 16,
        "window_sizes": [[128, 0], [-1, 0]] * 16,
    },
    # Its learnt scales are divided by `initializer_range`. Random ones would make attention chaotic.
    "DoryForCausalLM": {
        "initializer_range": 1.0,
        "n_input_layers": 0,
        "n_recurrent_layers": 72,
        "n_output_layers": 0,
    },
    "InklingForCausalLM": _INKLING,
    "InklingForConditionalGeneration": {"text_config": _INKLING},
    "LongcatFlashNgramForCausalLM": {"emb_neighbor_num": 2, "emb_split_num": 2, "ngram_vocab_size_ratio": 1},
    "MuseSparkForConditionalGeneration": {"text_config": {"num_shared_experts": 0}},
}


def defaults(architectures: list[str], source: Literal["vllm", "transformers", "sizes"]) -> dict[str, Any]:
    """Return each architecture's `config` or `error`.

    The config has the defaults of the class in vLLM or in transformers, or is that of `model_sizes`.
    """
    found: dict[str, Any] = {}
    for name in architectures:
        try:
            config = _with_sizes(name) if source == "sizes" else _plain_defaults(name, source != "vllm")
            found[name] = {"config": config}
        except Exception as error:  # a model's imports and its config class may raise anything
            found[name] = {"error": f"{type(error).__name__}: {error}"}
    return found


def _plain_defaults(name: str, from_transformers: bool) -> Any:
    kind = getattr(model_class(name), "config_class", None) if from_transformers else _of_vllm(name)
    config = kind and json.loads(kind().to_json_string(use_diff=False))
    return config and _merged(config, _LACKING.get(name, {}))


def _with_sizes(name: str) -> Any:
    """The class derives other keys from the sizes. It may also drop some, which vLLM reads from the file."""
    from transformers import CONFIG_MAPPING
    from vllm.plugins import load_general_plugins
    from vllm.transformers_utils.config import _CONFIG_REGISTRY

    load_general_plugins()
    model_type, sizes = MODELS[name]
    kind = _CONFIG_REGISTRY[model_type] if model_type in _CONFIG_REGISTRY else CONFIG_MAPPING[model_type]
    config = json.loads(kind(**copy.deepcopy(sizes)).to_json_string(use_diff=False))
    config = _merged(config, sizes) | {"model_type": model_type}
    return {key: each for key, each in config.items() if each is not None or key not in sizes}


def _merged(config: Any, more: Any) -> Any:
    if isinstance(config, dict):
        return config | {key: _merged(config.get(key), each) for key, each in more.items()}
    return more


def _of_vllm(architecture: str) -> Any:
    """The class whose model type is the architecture's name. Raises if the model cannot be imported."""
    from transformers import CONFIG_MAPPING
    from vllm.model_executor.models.registry import ModelRegistry
    from vllm.plugins import load_general_plugins
    from vllm.transformers_utils.config import _CONFIG_REGISTRY

    load_general_plugins()
    model = ModelRegistry.models[architecture].load_model_cls()
    if model.__module__.endswith("stub"):  # it exists only to say which devices have the model
        model(vllm_config=None)
    stem = _plain(_BUILT_ON.get(architecture) or re.sub(r"For[A-Z]\w*$|Model$", "", architecture))
    for suffix in ("vl", "mmmodel", "") if "Conditional" in architecture else ("", "model"):
        for table in (_CONFIG_REGISTRY, CONFIG_MAPPING):
            for model_type in (each for each in table.keys() if _plain(each) == stem + suffix):  # noqa: SIM118
                return table[model_type]
    return None


def _plain(name: str) -> str:
    return re.sub("[-_]", "", name.lower())


if __name__ == "__main__":
    main(defaults)
