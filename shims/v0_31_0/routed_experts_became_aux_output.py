"""Returning routed experts left the model config for a connector, which the plugin's runners never feed.

The plugin looks for the old flag with a default, so it would no longer notice the request.
"""

from ascend_compat import Has, Refuse, Shim

SHIM = Shim(
    since="0.31.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.config.vllm:VllmConfig.aux_output_config")],
    actions=[
        Refuse(
            "vllm_ascend.platform:_validate_routing_replay_config",
            "--enable-return-routed-experts",
            only_if=lambda vllm_config: vllm_config.aux_output_config.enabled,
        )
    ],
    broken=["routed-experts"],
)
