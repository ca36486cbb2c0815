"""DeepSeek V4.1 was released under another package name than it had on main, where the plugin met it.

Every launch imports the plugin's model. It was written for a commit that this release has moved on from.
"""

from typing import Any

from ascend_compat import Has, Model, Moved, Refuse, Shim


def is_v41(config: Any) -> bool:
    return any(name.startswith("DeepseekV41") for name in config.architectures)


SHIM = Shim(
    since="0.30.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.30.0rc1",
    when=[Has("vllm.models.deepseek_v41")],
    actions=[
        Moved("vllm.models.deepseek_v4_1", to="vllm.models.deepseek_v41"),
        Refuse("vllm.config.model:ModelConfig.registry", "DeepSeek V4.1", only_if=is_v41),
    ],
    broken=[Model("DeepSeek V4.1", "DeepseekV41")],
)
