"""get_attn_backend lost block_size, so the plugin's fourth argument lands on use_mla.

The plugin's choice of back end never depended on it.
"""

from ascend_compat import Adapt, Has, Lacks, Shim

FUNCTION = "vllm.v1.attention.selector:get_attn_backend"

SHIM = Shim(
    since="0.18.0",
    until="0.26.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.18.0rc1",
    upstream_pr=35122,
    when=[Has(FUNCTION), Lacks(FUNCTION, "block_size: int")],
    actions=[
        Adapt(
            "vllm_ascend.worker.model_runner_v1:get_attn_backend",
            order=["head_size", "dtype", "kv_cache_dtype", "block_size"],
            drop={"block_size": lambda _: True},
        )
    ],
    covers=["vllm.v1.attention.selector.get_attn_backend"],
)
