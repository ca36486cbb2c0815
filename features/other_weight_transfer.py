"""Weights that a trainer shares on the same card, or sends as sparse patches."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--weight-transfer-config with a backend other than hccl or nccl",
    in_use=lambda config: (
        getattr(config, "weight_transfer_config", None)  # vLLM 0.16 added it
        and config.weight_transfer_config.backend not in (None, "hccl", "nccl")
    ),
    code=r"weight_transfer",
    beyond="the stand-in cannot share a card's memory between processes, and sparse updates have no proof",
)
