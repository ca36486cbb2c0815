"""The operators, in plain torch. Importing a module here declares its operators."""

import torch

from ..surface import OPERATORS, module, open_module, unimplemented
from . import (  # noqa: F401
    atb_attention,
    attention,
    cache,
    collective,
    convolution,
    delta_rule,
    layers,
    lora,
    moe,
    quantised,
    rotary,
    sampling,
)
from .registry import register

_EXTENSION = torch.library.Library("_C_ascend", "FRAGMENT")
_TORCH = torch.library.Library("aten", "IMPL")


def publish() -> dict[str, object]:
    """Put the operators where the plugin looks for them. Returns those that are members of torch_npu."""
    for name, argument in (("device_print", "str"), ("device_print_tensor", "Tensor")):  # marked at start-up
        _EXTENSION.define(f"{name}({argument} value) -> ()")
        _EXTENSION.impl(name, unimplemented(f"torch.ops._C_ascend.{name}"), "CompositeExplicitAutograd")
    if "dtype" in torch.ops.aten.mm.overloads():  # torch has this form for accelerators only
        _TORCH.impl(
            "mm.dtype", lambda left, right, out_dtype: (left.float() @ right.float()).to(out_dtype), "CPU"
        )
    for namespace, operators in OPERATORS.items():
        for name, operator in operators.items():
            register(namespace, name, operator)
    torch.nn.functional.linear = _linear
    module("torch_npu.atb", **_members("atb"))
    module("fla_npu")
    module("fla_npu.ops")
    open_module("fla_npu.ops.ascendc", **_members("fla_npu"))
    return _members("npu")


def _linear(input: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    """Most CPUs multiply a real model's bfloat16 weights several times faster by way of float32."""
    if not torch.compiler.is_compiling() and weight.dtype == torch.bfloat16 and weight.numel() > 1 << 18:
        return torch.ops._C_ascend.widened_linear(input, weight, bias)
    return torch._C._nn.linear(input, weight, bias)


def _members(namespace: str) -> dict[str, object]:
    operators = OPERATORS[namespace]
    workspaces = [f"_{name}_get_max_workspace" for name, each in operators.items() if each.updatable]
    return {name: getattr(getattr(torch.ops, namespace), name) for name in (*operators, *workspaces)}
