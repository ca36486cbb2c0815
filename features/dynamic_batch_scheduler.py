"""The plugin's scheduler that sizes each step to meet a limit on its time."""

from ascend_compat.declare.feature import Feature, additional

FEATURE = Feature(
    flag="SLO_limits_for_dynamic_batch in --additional-config",
    in_use=lambda config: additional(config, "SLO_limits_for_dynamic_batch"),
    code=r"dynamic_batch",
    beyond="it needs a table of step times measured on a card, which the plugin does not ship",
)
