"""Whole models run by the xlite library."""

from ascend_compat.declare.feature import Feature, additional

FEATURE = Feature(
    flag="xlite_graph_config in --additional-config",
    in_use=lambda config: additional(config, "xlite_graph_config.enabled"),
    code=r"xlite",
    beyond="xlite is a compiled library that drives the card itself",
)
