"""VllmConfig.decoding_config became structured_outputs_config."""

from ascend_compat import Has, Renamed, Shim

SHIM = Shim(
    since="0.11.0",
    plugins_from="0.10.2rc1",
    adapted_in="0.11.0rc0",
    upstream_pr=22772,
    when=[Has("vllm.config.structured_outputs")],
    actions=[Renamed("vllm.config:VllmConfig.decoding_config", to="structured_outputs_config")],
)
