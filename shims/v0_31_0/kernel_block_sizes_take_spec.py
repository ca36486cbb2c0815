"""Back ends are told the KV cache spec when asked for their block sizes. The plugin's do not depend on it."""

from ascend_compat import Adapt, Has, Shim

BACKENDS = {
    "_310p.attention.attention_v1": ["AscendAttentionBackend310"],
    "attention.attention_c8_mxfp": ["AscendC8MXFPAttentionBackend"],
    "attention.attention_v1": ["AscendAttentionBackend"],
    "attention.dsa_v1": [
        f"AscendDSA{kind}Backend" for kind in ("", "C4", "C128", "SWA", "C4State", "C128State")
    ],
    "attention.fa3_v1": ["AscendFABackend"],
    "attention.indexer": ["AscendSFAIndexerBackend"],
    "attention.indexer_kpool": ["AscendIndexerKPoolBackend", "AscendIndexerKPoolTailBackend"],
    "attention.mla_v1": ["AscendMLABackend"],
    "attention.sfa_v1": ["AscendSFABackend"],
    "models.minimax_m3.msa_m3": ["AscendMiniMaxM3IndexerBackend", "AscendMiniMaxM3SparseBackend"],
}

SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.v1.attention.backend:AttentionBackend.get_supported_kernel_block_sizes", "kv_cache_spec")
    ],
    actions=[
        Adapt(
            f"vllm_ascend.{module}:{backend}.get_supported_kernel_block_sizes",
            order=["kv_cache_spec"],
            drop={"kv_cache_spec": lambda spec: True},
        )
        for module, backends in BACKENDS.items()
        for backend in backends
    ],
)
