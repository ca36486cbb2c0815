"""The other ways to keep KV blocks or weights in the host's memory."""

from typing import Any

from ascend_compat.declare.connectors import connector_kinds
from ascend_compat.declare.feature import Feature, additional


def _maps_host_memory(config: Any) -> object:
    # vLLM 0.17 added the section.
    section = config.offload_config.uva if hasattr(config, "offload_config") else config.cache_config
    return section.cpu_offload_gb


FEATURE = Feature(
    flag="--cpu-offload-gb, another offloading connector or spec, or offloading in --additional-config",
    in_use=lambda config: (
        "other-offloading" in connector_kinds(config)
        or additional(config, "sparse_kv_offload_config.enabled", "expert_offload_config")
        or _maps_host_memory(config)
    ),
    code=r"(distributed/kv_transfer/)?(kv_pool/)?\w*offload",
    beyond="no proof has been written for them, and most need host memory that the card can address",
)
