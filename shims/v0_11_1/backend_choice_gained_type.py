"""vLLM tells the platform the type of attention when it asks for a back end."""

from ascend_compat import Adapt, Has, Model, Shim

_SHARED = "selected_backend head_size dtype kv_cache_dtype block_size use_v1 use_mla has_sink use_sparse"

SHIM = Shim(
    since="0.11.1",
    until="0.13.0",
    plugins_from="0.11.0rc0",
    adapted_in="0.12.0rc1",
    upstream_pr=28534,
    when=[Has("vllm.platforms.interface:Platform.get_attn_backend_cls", "attn_type")],
    actions=[
        Adapt(
            "vllm_ascend.platform:NPUPlatform.get_attn_backend_cls",
            order=[*_SHARED.split(), "attn_type"],
            drop={"attn_type": lambda kind: kind in (None, "decoder")},
            feature="Encoder attention",
        )
    ],
    broken=[Model("BERT and other encoder models", r"\w*(Bert|berta)|Gte|Whisper")],
)
