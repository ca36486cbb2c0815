"""Weights fetched from another running instance."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--load-format netloader or rfork",
    in_use=lambda config: config.load_config.load_format in ("netloader", "rfork"),
    code=r"model_loader",
    beyond="they send the card's memory over stateless HCCL groups or a transfer engine",
)
