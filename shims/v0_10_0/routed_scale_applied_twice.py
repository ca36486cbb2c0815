"""Where the plugin chooses experts without its gating kernel, it applies their scale twice.

That is so for sigmoid scores that are not renormalised, and for groups that the kernel cannot form.
"""

from ascend_compat import Adapt, Has, Shim

SELECTOR = "vllm_ascend.ops.fused_moe.experts_selector"

SHIM = Shim(
    since="0.10.0",
    plugins_from="0.20.2rc1",
    adapted_in="0.27.1rc1",
    when=[
        Has(f"{SELECTOR}:select_experts", "topk_weights = topk_weights * routed_scaling_factor"),
        Has(f"{SELECTOR}:_native_select_experts", "routed_scaling_factor"),
    ],
    actions=[
        Adapt(f"{SELECTOR}:_native_select_experts", convert={"routed_scaling_factor": lambda scale: 1.0})
    ],
)
