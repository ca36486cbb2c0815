"""The plugin's scheduler for the decoding nodes of a disaggregated service."""

from ascend_compat.declare.feature import Feature, additional

FEATURE = Feature(
    flag="recompute_scheduler_enable in --additional-config",
    in_use=lambda config: additional(
        config, "recompute_scheduler_enable", "scheduler_config.recompute_scheduler_enable"
    ),
    code=r"recompute_scheduler",
    engine={
        "additional_config": {"recompute_scheduler_enable": True},
        "kv_transfer_config": {
            "kv_connector": "BlockStore",
            "kv_connector_module_path": "ascend_compat.verify.inside.connector",
            "kv_role": "kv_consumer",
        },
    },
    pack="decode-node",
    evidence=[r"vllm_ascend\.core\.recompute_scheduler:"],
)
