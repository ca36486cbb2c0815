"""Names the feature that a finding of `check` breaks, from where in the plugin it lies."""

from __future__ import annotations

import re
from collections.abc import Iterable

# The first match wins, so hardware and runners come before what runs on them.
_FEATURES = {
    r"310p": "Atlas 310P",
    r"/v2/|patch_v2": "the V2 model runner",
    r"xlite": "Xlite",
    r"lora": "LoRA",
    r"offload": "offloading",
    r"kv_transfer|kv_pool|kv_p2p|mooncake|connector": "KV transfer",
    r"spec_decode|eagle|mtp|dflash|dspark": "speculative decoding",
    r"context_parallel|_cp\b|pcp|dcp": "context parallelism",
    r"eplb": "expert load balancing",
    r"quant": "quantization",
    r"compilation|acl_graph|torchair": "graph mode",
    r"model_loader": "model loaders",
    r"mamba|gdn|/fla/|qwen3_next|qwen3_5": "hybrid models",
    r"/core/|schedul": "the plugin's schedulers",
    r"moe": "some MoE paths",
    r"mla|sfa|dsa": "some MLA and sparse attention paths",
    r"/models/": "the plugin's own models",
}


def features(files: Iterable[str]) -> list[str]:
    """One entry a feature, in a fixed order. A file that belongs to none stands for itself."""
    return sorted({_feature(file) for file in files}, key=str.lower)


def _feature(file: str) -> str:
    named = (feature for pattern, feature in _FEATURES.items() if re.search(pattern, file))
    return next(named, f"some paths of {file.partition('/')[2] or file}")
