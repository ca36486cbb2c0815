"""The scheduler asks a connector which cache groups it loads. The answer needs a skipped constructor."""

from typing import Any

from ascend_compat import Has, Shim, Wrap

P2P = "vllm_ascend.distributed.kv_transfer.kv_p2p"


def keep_config(connector: Any, vllm_config: Any, role: Any, kv_cache_config: Any = None) -> None:
    connector._kv_cache_config = kv_cache_config


SHIM = Shim(
    since="0.32.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has(
            "vllm.distributed.kv_transfer.kv_connector.v1.base:KVConnectorBase_V1.get_loaded_kv_cache_group_ids"
        )
    ],
    actions=[
        Wrap(f"{P2P}.{module}:MooncakeConnector.__init__", before=keep_config)
        for module in ("mooncake_connector", "mooncake_d2rh_connector", "mooncake_hybrid_connector")
    ],
    covers=["vllm.distributed.kv_transfer.kv_connector.v1.base.KVConnectorBase_V1._kv_cache_config"],
)
