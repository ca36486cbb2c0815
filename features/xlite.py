"""The xlite library decodes, with the plugin's weights and from the cache that the plugin's prefill wrote."""

from ascend_compat.declare.feature import Feature, additional

FEATURE = Feature(
    flag="xlite_graph_config in --additional-config",
    in_use=lambda config: additional(config, "xlite_graph_config.enabled"),
    code=r"xlite",
    model="qwen3-moe",
    engine={"additional_config": {"xlite_graph_config": {"enabled": True}}},
    pack="libraries",
    evidence=[r"vllm_ascend\.xlite\.xlite:__call__", r"torch_npu\.xlite:forward"],
    rounding="router",
)
