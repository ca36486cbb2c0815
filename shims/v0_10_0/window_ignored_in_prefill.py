"""The plugin ignores a model's sliding window when it prefills a prompt, so a longer text gets wrong output.

Only layers with attention sinks, as in gpt-oss, ask the operator for a band. The plugin's later repair came
with CANN 9, and these releases run on CANN 8, so it cannot be carried back. A context within the window is
right.
"""

from typing import Any

from ascend_compat import Has, Model, Refuse, Shim, Together

IMPL = "vllm_ascend.attention.attention_v1:AscendAttentionBackendImpl"


def context_outgrows_window(
    self: Any,
    num_heads: int,
    head_size: int,
    scale: float,
    num_kv_heads: int,
    alibi_slopes: Any,
    sliding_window: int | None,
    *args: Any,
    **kwargs: Any,
) -> bool:
    from vllm.config import get_current_vllm_config

    if not sliding_window or kwargs.get("sinks") is not None:
        return False
    return bool(get_current_vllm_config().model_config.max_model_len > sliding_window)


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.20.2rc1",
    when=[Has(f"{IMPL}._forward_fia_slidingwindow")],
    actions=[
        Refuse(
            f"{IMPL}.__init__",
            "A --max-model-len that is longer than the model's sliding window",
            only_if=context_outgrows_window,
        )
    ],
    broken=[Together("past-the-window", Model("any model but gpt-oss", "(?!GptOss)"))],
)
