"""Gemma 4 reads head sizes from `per_layer_config`, which the plugin's transformers leaves empty.

Before transformers 5.15, the sizes of the full-attention layers are separate attributes of the config.
"""

import copy
from typing import Any

from ascend_compat import Has, Shim, Wrap

MODELS = "vllm.model_executor.models"
LAYERS = (
    "gemma4:Gemma4DecoderLayer",
    "gemma4_mtp:Gemma4MTPDecoderLayer",
    "gemma4_dspark:Gemma4DSparkAttention",
)
CONVERTOR = "vllm.transformers_utils.model_arch_config_convertor:Gemma4ModelArchConfigConvertor"


def layer_configs(config: Any) -> list[Any]:
    full = copy.copy(config)
    if head_dim := getattr(config, "global_head_dim", None):
        full.head_dim = head_dim
    kv_heads = getattr(config, "num_global_key_value_heads", None)
    if kv_heads and getattr(config, "attention_k_eq_v", False):
        full.num_key_value_heads = kv_heads
    kinds = config.layer_types[: config.num_hidden_layers]
    return [full if kind == "full_attention" else config for kind in kinds]


class WithLayerConfigs:
    """Stands for a config in a layer's constructor. The config itself stays as the plugin expects it."""

    def __init__(self, config: Any) -> None:
        self.config, self.per_layer_config = config, layer_configs(config)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.config, name)


def build_layer(init: Any, layer: Any, config: Any, *args: Any, **kwargs: Any) -> None:
    init(layer, WithLayerConfigs(config) if config.per_layer_config is None else config, *args, **kwargs)


def list_layers(found: Any, convertor: Any) -> Any:
    """vLLM takes the model's largest head size from this list."""
    return found or [(convertor.hf_config, layer) for layer in layer_configs(convertor.hf_text_config)]


SHIM = Shim(
    since="0.32.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(f"{MODELS}.gemma4:Gemma4DecoderLayer.__init__", "config.per_layer_config")],
    actions=[
        *(Wrap(f"{MODELS}.{layer}.__init__", around=build_layer) for layer in LAYERS),
        Wrap(f"{CONVERTOR}.get_per_layer_hf_configs", after=list_layers),
    ],
)
