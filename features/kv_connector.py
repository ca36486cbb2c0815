"""A prompt's first block leaves through a KV connector, and comes back in place of being computed."""

from __future__ import annotations

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Output, Trial


def run(trial: Trial) -> list[Output]:
    outputs = trial.greedy()
    trial.llm.reset_prefix_cache()
    again = trial.greedy()
    trial.require(again[0]["cached"], "nothing was loaded through the connector")
    return outputs + again


FEATURE = Feature(
    flag="--kv-transfer-config",
    in_use=lambda config: (
        (config.kv_transfer_config and config.kv_transfer_config.kv_connector)
        or getattr(config.cache_config, "kv_offloading_size", None)  # vLLM makes a connector of this
    ),
    engine={
        "kv_transfer_config": {
            "kv_connector": "BlockStore",
            "kv_connector_module_path": "ascend_compat.verify.inside.connector",
            "kv_role": "kv_consumer",
        }
    },
    pack="decode-node",
    run=run,
)
