"""Most MoE models moved their router from ReplicatedLinear to GateLinear, which gained that class's options.

The plugin's GateLinear takes none of them, and always computes in float32. That stays so for the routers that
it was written for. A router that has moved is built and run as the plain linear layer that it was before.
"""

from typing import Any

from ascend_compat import Has, Shim, Supply, Wrap

GATE = "vllm_ascend.ops.fused_moe.gate_linear:AscendGateLinear"
OFF = {"skip_bias_add": False, "quant_config": None, "return_bias": True}


def is_float32_router(options: dict[str, Any]) -> bool:
    """Every model that used GateLinear before names `out_dtype`, and asks for no narrower weights."""
    import torch

    return (
        "out_dtype" in options
        and options.get("params_dtype", torch.float32) == torch.float32
        and all(options.get(name, off) is off for name, off in OFF.items())
    )


def build(original: Any, gate: Any, *sizes: Any, **options: Any) -> None:
    import torch
    from vllm_ascend.ops.linear import AscendReplicatedLinear

    if is_float32_router(options):
        original(gate, *sizes, **{name: value for name, value in options.items() if name not in OFF})
        return
    out_dtype = options.pop("out_dtype", None)
    if options.pop("force_fp32_compute", False):
        options["params_dtype"] = torch.float32
    AscendReplicatedLinear.__init__(gate, *sizes, **{"bias": False, **options})
    gate.out_dtype = out_dtype
    gate.is_plain_linear = True


def route(original: Any, gate: Any, x: Any) -> Any:
    from vllm.model_executor.layers.linear import ReplicatedLinear

    if not gate.is_plain_linear:
        return original(gate, x)
    result = ReplicatedLinear.forward(gate, x.to(gate.params_dtype))
    dtype = gate.out_dtype or gate.params_dtype
    return (result[0].to(dtype), result[1]) if gate.return_bias else result.to(dtype)


SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.model_executor.layers.fused_moe.router.gate_linear:GateLinear.__init__", "return_bias")],
    actions=[
        Supply(f"{GATE}.is_plain_linear", False),
        Wrap(f"{GATE}.__init__", around=build),
        Wrap(f"{GATE}.forward", around=route),
    ],
    covers=[f"{GATE}.__init__"],
)
