"""For `in_use`: which kind of KV connector a launch has."""

from __future__ import annotations

import os
from typing import Any, Literal

Kind = Literal["mooncake", "pool", "other-engine", "offloading", "simple-offloading", "other-offloading"]
_ENGINES = ("Mooncake", "AscendStore", "UCM", "LMCache")


def connector_kinds(config: Any) -> set[Kind]:
    """Each of the four kinds that `verify` runs is one connector, alone and in its default mode."""
    transfer = config.kv_transfer_config
    name = transfer and transfer.kv_connector
    extra = (transfer and transfer.kv_connector_extra_config) or {}
    if not name and getattr(config.cache_config, "kv_offloading_size", None):  # vLLM 0.11.1 added it
        # vLLM would have named the connector by now. `doctor` has only the flags.
        if config.cache_config.kv_offloading_backend == "lmcache":
            return {"other-engine"}
        return {"simple-offloading" if os.environ.get("VLLM_USE_SIMPLE_KV_OFFLOAD") == "1" else "offloading"}
    if name == "MooncakeConnectorV1":
        return {"mooncake"}
    if name in ("AscendStoreConnector", "MooncakeConnectorStoreV1") and _is_default_pool(extra):
        return {"pool"}
    if name == "OffloadingConnector" and extra.get("spec_name", "CPUOffloadingSpec") == "CPUOffloadingSpec":
        return {"offloading"}
    if name == "SimpleCPUOffloadConnector":
        return {"simple-offloading"}
    kinds: set[Kind] = set()
    if any(engine in str(transfer) for engine in _ENGINES):  # the text includes those in a MultiConnector
        kinds.add("other-engine")
    if "Offload" in str(transfer):
        kinds.add("other-offloading")
    return kinds


def _is_default_pool(extra: dict[str, Any]) -> bool:
    modes = ("use_layerwise", "load_async", "store_tp_size")
    return str(extra.get("backend", "mooncake")).lower() == "mooncake" and not any(map(extra.get, modes))
