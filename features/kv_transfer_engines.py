"""The plugin's own KV connectors, and its encoder-cache connectors."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="a Mooncake, AscendStore, UCM or LMCache connector, or --ec-transfer-config",
    in_use=lambda config: (
        any(name in str(config.kv_transfer_config) for name in ("Mooncake", "AscendStore", "UCM", "LMCache"))
        or getattr(config, "ec_transfer_config", None)  # vLLM 0.11.1 added it
    ),
    code=r"kv_transfer|kv_pool|kv_p2p|mooncake|ec_transfer|ec_manager",
    beyond="they move the card's memory with Mooncake, MemCache or RDMA",
)
