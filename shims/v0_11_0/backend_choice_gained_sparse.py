"""vLLM tells the platform whether attention is sparse when it asks for a back end."""

from ascend_compat import Adapt, Has, Shim

_SHARED = "selected_backend head_size dtype kv_cache_dtype block_size use_v1 use_mla has_sink"

SHIM = Shim(
    since="0.11.0",
    until="0.13.0",
    plugins_from="0.10.2rc1",
    adapted_in="0.11.0rc0",
    upstream_pr=25896,
    when=[Has("vllm.platforms.interface:Platform.get_attn_backend_cls", "use_sparse")],
    actions=[
        Adapt(
            "vllm_ascend.platform:NPUPlatform.get_attn_backend_cls",
            order=[*_SHARED.split(), "use_sparse"],
            drop={"use_sparse": False},
            feature="Sparse attention",
        )
    ],
)
