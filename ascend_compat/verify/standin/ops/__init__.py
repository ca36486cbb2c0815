"""The operators, in plain torch. Importing a module here declares its operators."""

import torch

from ..surface import OPERATORS, module, unimplemented
from . import attention, cache, layers, moe, rotary, sampling  # noqa: F401

#: The plugin registers shape functions for these, which torch allows only for operators that it knows.
_KNOWN_TO_TORCH = ("rotary_embedding", "get_masked_input_and_mask", "bgmv_expand", "sgmv_expand")
_EXTENSION = torch.library.Library("_C_ascend", "FRAGMENT")


def publish() -> None:
    """Put the operators where the plugin looks for them."""
    for name in _KNOWN_TO_TORCH:
        _EXTENSION.define(f"{name}(Tensor input) -> Tensor")  # never dispatched: the function below hides it
        OPERATORS["_C_ascend"].setdefault(name, unimplemented(f"torch.ops._C_ascend.{name}"))
    for name, argument in (("device_print", "str"), ("device_print_tensor", "Tensor")):  # marked at start-up
        _EXTENSION.define(f"{name}({argument} value) -> ()")
        _EXTENSION.impl(name, unimplemented(f"torch.ops._C_ascend.{name}"), "CompositeExplicitAutograd")
    module("torch_npu.atb", **OPERATORS["atb"])
    for namespace, operators in OPERATORS.items():
        vars(getattr(torch.ops, namespace)).update(operators)
