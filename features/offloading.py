"""KV blocks or weights kept in the host's memory."""

from ascend_compat.declare.feature import Feature, additional

FEATURE = Feature(
    flag="--kv-offloading-size, --cpu-offload-gb or an offloading connector",
    in_use=lambda config: (
        "Offload" in str(config.kv_transfer_config)
        or additional(config, "sparse_kv_offload_config.enabled", "expert_offload_config")
        or config.offload_config.uva.cpu_offload_gb
    ),
    code=r"(distributed/kv_transfer/)?(kv_pool/)?\w*offload",
    beyond="it copies between host and card on streams, and the stand-in has one memory and no streams",
)
