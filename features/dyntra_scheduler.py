"""DyntraLB, which evens out the KV cache's load between the replicas of a decoding node."""

from ascend_compat.declare.feature import Feature, additional

KEY = "dyntra_lb_config"

FEATURE = Feature(
    flag=f"{KEY} in --additional-config",
    in_use=lambda config: additional(config, f"{KEY}.enabled", f"scheduler_config.{KEY}.enabled"),
    code=r"dyntra",
    beyond="what it decides depends on the step in which each replica receives each request",
)
