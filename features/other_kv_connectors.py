"""The plugin's other KV connectors, and its encoder-cache connectors."""

from ascend_compat.declare.connectors import connector_kinds
from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="another Mooncake connector, another mode of AscendStore, UCM, LMCache or --ec-transfer-config",
    in_use=lambda config: (
        "other-engine" in connector_kinds(config)
        or getattr(config, "ec_transfer_config", None)  # vLLM 0.11.1 added it
    ),
    code=r"kv_transfer|kv_pool|kv_p2p|mooncake|ec_transfer|ec_manager",
    beyond="no proof has been written for them, and the stand-in has only a part of one of their libraries",
)
