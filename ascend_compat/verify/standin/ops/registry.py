"""Makes the declared functions operators of torch, which checks their arguments and can trace them."""

from __future__ import annotations

import inspect
import re
from typing import Any

import torch

from ..surface import Operator

_TYPES = {
    "Sequence[bool]": "bool[]",
    "Sequence[int]": "SymInt[]",
    "Sequence[Tensor]": "Tensor[]",
    "list[Tensor]": "Tensor[]",
    "torch.dtype": "ScalarType",
}
_LIBRARIES: list[torch.library.Library] = []  # an operator lasts as long as its library


def register(namespace: str, name: str, operator: Operator) -> None:
    library = torch.library.Library(namespace, "FRAGMENT")
    _LIBRARIES.append(library)
    arguments, returns = _arguments(operator), _returns(operator)
    library.define(f"{name}({arguments}) -> {returns}")
    library.impl(name, operator.compute, "CPU")
    torch.library.register_fake(f"{namespace}::{name}", operator.shape or operator.compute, lib=library)
    if not operator.updatable:
        return

    def into(*args: Any, out: list[torch.Tensor], workspace: object = None, **kwargs: Any) -> Any:
        for target, result in zip(out, operator.compute(*args, **kwargs), strict=True):
            if result.numel():
                target.copy_(result.reshape(target.shape))
        return tuple(out)

    library.define(f"{name}.out({arguments}, Tensor? workspace=None, Tensor[] out) -> {returns}")
    library.impl(f"{name}.out", into, "CPU")
    library.define(f"_{name}_get_max_workspace({arguments}) -> Tensor")
    library.impl(f"_{name}_get_max_workspace", lambda *args, **kwargs: torch.empty(1), "CPU")


def _arguments(operator: Operator) -> str:
    arguments: list[str] = []
    for name, parameter in inspect.signature(operator.compute).parameters.items():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in arguments:
            arguments.append("*")
        kind = _type(parameter.annotation)
        if name in operator.writes:
            kind = kind.replace("Tensor", f"Tensor({name}!)")
        default = list(parameter.default) if isinstance(parameter.default, tuple) else parameter.default
        arguments.append(f"{kind} {name}" + ("" if default is parameter.empty else f"={default!r}"))
    return ", ".join(arguments)


def _returns(operator: Operator) -> str:
    returned = inspect.signature(operator.compute).return_annotation
    if several := re.fullmatch(r"tuple\[(.*)\]", returned):
        return f"({', '.join(map(_type, several[1].split(', ')))})"
    return "()" if returned == "None" else _type(returned)


def _type(annotation: str) -> str:
    plain = annotation.removesuffix(" | None")
    return _TYPES.get(plain, plain) + "?" * (plain != annotation)
