"""Loads, as a checkpoint would, the weights that get their shape only in the plugin's loader for them."""

from __future__ import annotations

from typing import Any

import torch
from vllm.model_executor.model_loader.dummy_loader import DummyModelLoader

from ascend_compat.verify.inside.miniature.worker import Rehearsing

_CACHE_SCALES = ("k_cache_scale", "k_cache_offset", "v_cache_scale", "v_cache_offset")
_fill = DummyModelLoader.load_weights


def _fill_and_load(loader: object, model: Any, model_config: object) -> None:
    _fill(loader, model, model_config)
    for name, module in model.named_modules():
        if name.endswith(".wo_a") and module.weight.ndim == 2 and module.weight.element_size() == 2:
            module.weight.weight_loader(module.weight, torch.cat([module.weight.data] * module.tp_size))
        if hasattr(module, "k_cache_offset"):  # a cache of int8 has a scale for each channel
            for scale in (getattr(module, each) for each in _CACHE_SCALES):
                scale.weight_loader(scale, scale.data.repeat(module.num_kv_heads * module.head_size))


DummyModelLoader.load_weights = _fill_and_load


class Loading(Rehearsing):
    """Naming this class makes each worker import this module."""
