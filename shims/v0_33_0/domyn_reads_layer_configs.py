"""Domyn Edge reads each layer's own config. The plugin's transformers has those only where layers differ."""

from typing import Any

from ascend_compat import Has, Shim, Wrap

LAYER = "vllm.model_executor.models.domyn_edge:DomynEdgeDecoderLayer.__init__"


def list_the_layers(layer: Any, config: Any, *args: Any, **kwargs: Any) -> None:
    if config.per_layer_config is None:
        config.per_layer_config = {}


SHIM = Shim(
    since="0.33.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(LAYER, "per_layer_config")],
    actions=[Wrap(LAYER, before=list_the_layers)],
)
