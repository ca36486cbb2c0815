"""Weights replaced by a trainer while the engine runs."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--weight-transfer-config",
    in_use=lambda config: getattr(config, "weight_transfer_config", None),  # vLLM 0.16 added it
    code=r"weight_transfer",
    beyond="it needs stateless HCCL groups, or memory that is shared between processes on a card",
)
