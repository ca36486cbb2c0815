"""The width of an encoder's output is now measured on the producer, not worked out from the config."""

from ascend_compat import Has, Option, Refuse, Shim

SHIM = Shim(
    since="0.32.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.v1.engine.core", "measure_encoder_output_widths")],
    actions=[
        Refuse(
            "vllm.distributed.ec_transfer.ec_connector.cpu.common:_get_encoder_cache_hidden_dim",
            "The Memcache encoder-cache connector",
        )
    ],
    broken=[Option("ec_transfer_config.ec_connector", "ECMemcacheConnector")],
)
