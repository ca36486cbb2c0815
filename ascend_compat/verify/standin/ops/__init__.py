"""The operators, in plain torch. Importing a module here declares its operators."""

import torch

from .. import catalogue
from ..surface import OPERATORS, module, open_module
from . import (  # noqa: F401
    atb_attention,
    attention,
    batch_invariant,
    cache,
    collective,
    convolution,
    delta_rule,
    drafting,
    fused,
    layers,
    lora,
    low_bit,
    mc2,
    model_specific,
    moe,
    quantised,
    rotary,
    sampling,
    sparse,
    transfer,
)
from .registry import register, register_opaque

_TORCH = torch.library.Library("aten", "IMPL")


def publish() -> dict[str, object]:
    """Put the operators where the plugin looks for them. Returns those that are members of torch_npu."""
    if "dtype" in torch.ops.aten.mm.overloads():  # torch has this form for accelerators only
        _TORCH.impl(
            "mm.dtype", lambda left, right, out_dtype: (left.float() @ right.float()).to(out_dtype), "CPU"
        )
    real = catalogue.schemas()
    members = {namespace: _define(namespace, real.get(namespace, {})) for namespace in OPERATORS}
    torch.nn.functional.linear = _linear
    module("torch_npu.atb", **members["atb"])
    module("fla_npu")
    module("fla_npu.ops")
    open_module("fla_npu.ops.ascendc", **members["fla_npu"])
    return members["npu"]


def _linear(input: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    """Most CPUs multiply a real model's bfloat16 weights several times faster by way of float32."""
    if not torch.compiler.is_compiling() and weight.dtype == torch.bfloat16 and weight.numel() > 1 << 18:
        return torch.ops._C_ascend.widened_linear(input, weight, bias)
    return torch._C._nn.linear(input, weight, bias)


def _define(namespace: str, real: dict[str, list[str]]) -> dict[str, object]:
    """Define the computed operators of a namespace, and its other `real` ones as opaque. Return them all."""
    computed = list(OPERATORS[namespace])
    for name, operator in OPERATORS[namespace].items():
        register(namespace, name, operator, real.get(name, ()))
        if operator.updatable:
            computed.append(f"_{name}_get_max_workspace")
    for name, overloads in real.items():
        if name not in computed:
            for schema in overloads:
                register_opaque(namespace, schema)
    return {name: getattr(getattr(torch.ops, namespace), name) for name in (*computed, *real)}
