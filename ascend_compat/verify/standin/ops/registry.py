"""Makes the declared functions operators of torch, which checks their arguments and can trace them."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map_only

from ..catalogue import torch_npu_shapes
from ..opaque import DECLARED, seeded
from ..surface import Operator, StandInNotImplementedError, refuse

_TYPES = {
    "Sequence[bool]": "bool[]",
    "Sequence[int]": "SymInt[]",
    "Sequence[Tensor]": "Tensor[]",
    "list[Tensor]": "Tensor[]",
    "torch.dtype": "int",  # as in torch-npu, which has numbers for the types that torch lacks
}
#: torch's numbers for its types, which is what an operator receives for one.
_DTYPES = {
    0: torch.uint8,
    1: torch.int8,
    2: torch.int16,
    3: torch.int32,
    4: torch.int64,
    5: torch.float16,
    6: torch.float32,
    11: torch.bool,
    12: torch.qint8,
    15: torch.bfloat16,
    16: torch.quint4x2,
    23: torch.float8_e5m2,
    24: torch.float8_e4m3fn,
}


@cache
def _library(namespace: str) -> torch.library.Library:
    """An operator lasts as long as its library."""
    return torch.library.Library(namespace, "FRAGMENT")


def register_opaque(namespace: str, schema: str) -> None:
    """Define one overload of an operator that the stand-in does not compute."""
    library, name = _library(namespace), schema.partition("(")[0].strip()
    library.define(schema)
    library.impl(name, partial(_make_up, namespace, name), "CompositeExplicitAutograd")
    library.impl(name, lambda *args, **kwargs: _describe(namespace, name, args, kwargs, True)[0], "Meta")


def register(namespace: str, name: str, operator: Operator, real: Sequence[str] = ()) -> None:
    """Define a computed operator. It also accepts the optional arguments of its `real` schemas."""
    library = _library(namespace)
    arguments, returns = _arguments(operator, _left_out(operator, real)), _returns(operator)
    compute = _or_else(operator.compute, partial(_make_up, namespace, name))
    library.define(f"{name}({arguments}) -> {returns}")
    library.impl(name, compute, "CPU")
    fake = _or_else(operator.compute, partial(_fake, namespace, name), operator.shape)
    torch.library.register_fake(f"{namespace}::{name}", fake, lib=library)
    if not operator.updatable:
        return

    def into(*args: Any, out: list[Tensor], workspace: object = None, **kwargs: Any) -> Any:
        for target, result in zip(out, compute(*args, **kwargs), strict=True):
            if result.numel():
                target.copy_(result.reshape(target.shape))
        return tuple(out)

    library.define(f"{name}.out({arguments}, Tensor? workspace=None, Tensor[] out) -> {returns}")
    library.impl(f"{name}.out", into, "CPU")
    library.define(f"_{name}_get_max_workspace({arguments}) -> Tensor")
    library.impl(f"_{name}_get_max_workspace", lambda *args, **kwargs: torch.empty(1), "CPU")


def _or_else(
    compute: Callable[..., Any], fallback: Callable[..., Any], instead: Callable[..., Any] | None = None
) -> Callable[..., Any]:
    """Return a kernel that calls `compute` (or `instead`), and `fallback` for what it does not implement."""
    parameters = inspect.signature(compute).parameters
    positional = [name for name, each in parameters.items() if each.kind is not each.KEYWORD_ONLY]
    types = {name for name, each in parameters.items() if each.annotation.startswith("torch.dtype")}

    def typed(name: str, value: Any) -> Any:
        return _DTYPES.get(value, value) if name in types else value

    def kernel(*args: Any, **kwargs: Any) -> Any:
        # torch leaves out of a call the arguments that have their default values.
        if len(args) > len(positional) or not kwargs.keys() <= parameters.keys():
            return fallback(*args, **kwargs)
        try:
            keywords = {name: typed(name, value) for name, value in kwargs.items()}
            return (instead or compute)(*map(typed, positional, args), **keywords)
        except StandInNotImplementedError as refusal:
            try:
                return fallback(*args, **kwargs)
            except StandInNotImplementedError:
                raise refusal from None  # this one names the argument

    return kernel


def _make_up(namespace: str, name: str, /, *args: Any, **kwargs: Any) -> Any:
    return seeded(name, *_describe(namespace, name, args, kwargs, False))


def _fake(namespace: str, name: str, /, *args: Any, **kwargs: Any) -> Any:
    results, _ = _describe(namespace, name, args, kwargs, True)
    given = next(each for each in tree_leaves((args, kwargs)) if isinstance(each, Tensor))
    return tree_map_only(Tensor, lambda each: given.new_empty(each.shape, dtype=each.dtype), results)


def _describe(
    namespace: str, name: str, args: Sequence[Any], kwargs: dict[str, Any], traced: bool
) -> tuple[Any, list[Any]]:
    """Return an opaque call's results, with meta tensors for those to make up, and what it writes to."""
    packet, _, overload = name.partition(".")
    schema = getattr(getattr(getattr(torch.ops, namespace), packet), overload or "default")._schema
    given = {each.name: each.default_value for each in schema.arguments}
    given.update(zip(list(given), args, strict=False), **kwargs)
    if declared := DECLARED[namespace].get(name):
        function = declared.shape if traced and declared.shape else declared.compute
        wanted = inspect.signature(function).parameters
        chosen = {
            key: _DTYPES.get(value, value) if str(wanted[key].annotation).startswith("torch.dtype") else value
            for key, value in given.items()
            if key in wanted
        }
        return function(**chosen), [given.get(key) for key in declared.writes]
    written = [given[each.name] for each in schema.arguments if each.is_write]
    if namespace == "npu" and name in torch_npu_shapes():
        return _on_meta(torch_npu_shapes()[name], args, kwargs), written
    if works_in_place(schema):
        aliased = {_alias(each): given[each.name] for each in schema.arguments if each.is_write}
        results = tuple(aliased[_alias(each)] for each in schema.returns)
        return (results[0] if len(results) == 1 else results or None), written
    refuse(f"this call of torch.ops.{namespace}.{name}, and does not know the shapes of its results")


def works_in_place(schema: torch.FunctionSchema) -> bool:
    """Whether an operator returns nothing but what it writes to, so that its schema gives every shape."""
    return bool(schema.is_mutable and all(each.is_write for each in schema.returns))


def _alias(argument: torch.Argument) -> frozenset[str]:
    return frozenset(argument.alias_info.before_set)


def _on_meta(function: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    """Call `function` on meta tensors. An argument that it returns is given back as the real one."""
    originals: dict[int, Tensor] = {}

    def to_meta(tensor: Tensor) -> Tensor:
        meta = torch.empty_strided(tensor.shape, tensor.stride(), dtype=tensor.dtype, device="meta")
        originals[id(meta)] = tensor
        return meta

    args, kwargs = tree_map_only(Tensor, to_meta, (args, kwargs))
    return tree_map_only(Tensor, lambda each: originals.get(id(each), each), function(*args, **kwargs))


def _left_out(operator: Operator, real: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the real operator's positional and keyword arguments that are optional and that ours lacks."""
    ours = inspect.signature(operator.compute).parameters
    plain = next((each for each in real if "." not in each.partition("(")[0]), None)
    if plain is None:
        return [], []
    # torch prints a schema in one form, whatever its spacing was.
    listed = str(torch._C.parse_schema(plain)).partition("(")[2].rpartition(") -> ")[0]
    positional, _, keywords = listed.partition("*, ")
    optional = r"(?:^|(?<=, ))(\S+ (\w+)=(?:\[.*?\]|[^,]+))"
    return (
        [text for text, name in re.findall(optional, positional) if name not in ours],
        [text for text, name in re.findall(optional, keywords) if name not in ours],
    )


def _arguments(operator: Operator, left_out: tuple[list[str], list[str]]) -> str:
    positional: list[str] = []
    keywords: list[str] = []
    for name, parameter in inspect.signature(operator.compute).parameters.items():
        kind = _type(parameter.annotation)
        if name in operator.writes:
            kind = kind.replace("Tensor", f"Tensor({name}!)")
        default = list(parameter.default) if isinstance(parameter.default, tuple) else parameter.default
        part = keywords if parameter.kind is parameter.KEYWORD_ONLY else positional
        part.append(f"{kind} {name}" + ("" if default is parameter.empty else f"={default!r}"))
    positional += left_out[0]
    keywords += left_out[1]
    return ", ".join([*positional, "*", *keywords] if keywords else positional)


def _returns(operator: Operator) -> str:
    returned = inspect.signature(operator.compute).return_annotation
    if several := re.fullmatch(r"tuple\[(.*)\]", returned):
        return f"({', '.join(map(_type, several[1].split(', ')))})"
    return "()" if returned == "None" else _type(returned)


def _type(annotation: str) -> str:
    plain = annotation.removesuffix(" | None")
    return _TYPES.get(plain, plain) + "?" * (plain != annotation)
