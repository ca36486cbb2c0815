"""The top-k and top-p kernel is told when it may skip work. The plugin's replacement does all of it."""

from ascend_compat import Adapt, Has, Shim

MODULE = "vllm.v1.sample.ops.topk_topp_sampler"

SHIM = Shim(
    since="0.33.0",
    until="0.36.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(MODULE, "has_topp_only_rows")],
    actions=[
        Adapt(
            f"{MODULE}:apply_top_k_top_p_triton",
            drop={"has_topp_only_rows": lambda hint: True},
            once_imported="vllm_ascend.patch.worker.patch_v2.patch_triton",
        )
    ],
)
