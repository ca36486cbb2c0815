"""Dory has rope for only some kinds of layer. The plugin's transformers takes that for one rope for all."""

from typing import Any

from ascend_compat import Has, Shim, Wrap

CONFIG = "vllm.transformers_utils.configs.dory:DoryConfig"


def for_each_kind(standardize: Any, config: Any) -> None:
    ropes = config.rope_parameters
    shared = {key: ropes.pop(key) for key in list(ropes) if not isinstance(ropes[key], dict)}
    for rope in ropes.values():
        rope |= {"rope_type": rope.get("type", "default"), **shared, **rope}


SHIM = Shim(
    since="0.33.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(CONFIG)],
    actions=[Wrap(f"{CONFIG}.standardize_rope_params", around=for_each_kind)],
)
