"""The plugin takes cross attention for self-attention, so that Whisper hears only the start of its audio.

vLLM 0.35 gives every attention layer the same kind of cache spec. The plugin restores the kinds that its own
code tests for, but not that of cross attention. Such a layer then reads as many keys as the decoder has
tokens.
"""

from dataclasses import fields
from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

BRIDGE = "vllm_ascend.core.kv_cache_compat:bridge_attention_layout"


def tag_cross_attention(spec: Any, config: Any) -> Any:
    from vllm.v1.core.single_type_kv_cache_manager import CrossAttentionManager
    from vllm_ascend.core.kv_cache_compat import CrossAttentionSpec

    if config.manager_cls is not CrossAttentionManager:
        return spec
    return CrossAttentionSpec(
        **{field.name: getattr(spec, field.name) for field in fields(spec) if field.init}
    )


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.35.0rc1",
    when=[Has(BRIDGE), Lacks(BRIDGE, "CrossAttention")],
    actions=[Wrap(BRIDGE, after=tag_cross_attention)],
)
