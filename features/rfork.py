"""Weights read from the card of another instance, which a planner names."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--load-format rfork",
    in_use=lambda config: config.load_config.load_format == "rfork",
    code=r"model_loader/rfork",
    beyond="the stand-in has neither its planner nor YuanRong's transfer engine",
)
