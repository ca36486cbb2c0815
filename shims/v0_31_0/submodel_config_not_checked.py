"""vLLM no longer hands the config of a model's language part to the platform.

The plugin read its own settings again at that point, after it had adjusted them to the graph mode. Without
that, a forked worker compiles a multimodal model with npugraph_ex, which the plugin has switched off.
"""

from typing import Any

from ascend_compat import Has, Shim, Wrap

CONFIG = "vllm.config.vllm:VllmConfig.with_hf_config"


def read_settings_again(config: Any, *args: Any, **kwargs: Any) -> Any:
    from vllm_ascend.ascend_config import init_ascend_config

    init_ascend_config(config)
    return config


SHIM = Shim(
    since="0.31.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(CONFIG, "is_submodel_config")],
    actions=[Wrap(CONFIG, after=read_settings_again)],
)
