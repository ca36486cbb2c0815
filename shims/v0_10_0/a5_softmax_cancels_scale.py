"""On an A5 the plugin renormalises the experts' softmax weights after scaling them, so the scale is lost."""

from typing import Any

from ascend_compat import Has, Shim, Wrap

GATING = "vllm_ascend.device.device_op:A5DeviceAdaptor.moe_gating_top_k"


def scale_again(result: Any, logits: Any, *, norm_type: int, renorm: int, **options: Any) -> Any:
    weights, *rest = result
    scale = options.get("routed_scaling_factor", 1.0)
    return (weights * scale, *rest) if norm_type == 0 and renorm == 1 and scale != 1.0 else result


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.18.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(GATING, "if norm_type == 0 and renorm == 1")],
    actions=[Wrap(GATING, after=scale_again)],
)
