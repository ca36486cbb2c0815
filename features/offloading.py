"""KV blocks or weights kept in the host's memory."""

from typing import Any

from ascend_compat.declare.feature import Feature, additional


def _offloads_weights(config: Any) -> bool:
    if not hasattr(config, "offload_config"):  # vLLM 0.17 added it
        return bool(config.cache_config.cpu_offload_gb)
    return bool(config.offload_config.uva.cpu_offload_gb or config.offload_config.prefetch.offload_group_size)


FEATURE = Feature(
    flag="--kv-offloading-size, --cpu-offload-gb, --offload-group-size or an offloading connector",
    in_use=lambda config: (
        "Offload" in str(config.kv_transfer_config)
        or getattr(config.cache_config, "kv_offloading_size", None)  # vLLM 0.11.1 added it
        or additional(config, "sparse_kv_offload_config.enabled", "expert_offload_config")
        or _offloads_weights(config)
    ),
    code=r"(distributed/kv_transfer/)?(kv_pool/)?\w*offload",
    beyond="it copies between host and card on streams, and the stand-in has one memory and no streams",
)
