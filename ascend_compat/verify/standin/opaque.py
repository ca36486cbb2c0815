"""Calls whose result the stand-in cannot compute, and makes up.

Such a run says nothing about the true output, so it is compared with its native pair only.

Every operator of torch-npu and of the plugin's extension is defined, with its real schema. One that has no
`@operator` is opaque. So is a call that an `@operator` refuses with `only` or `refuse`, or that passes an
argument which the `@operator` leaves out. torch-npu itself gives the output shapes of most of `torch_npu.*`.
The shapes of any other, or results that must be valid indices or counts, are declared in a module of ops/:

    @opaque("_C_ascend", writes=["cache"])
    def npu_example(query: Tensor, cache: Tensor, top_k: int = 8) -> tuple[Tensor, Tensor]:
        require(query.dim() == 3, "a query of three dimensions")
        return made_up(query), torch.arange(top_k, dtype=torch.int32).repeat(len(query), 1)

- The function names only the arguments that it needs, as the real schema names them, in any order. Give a
  default to one that some releases lack. A release that lacks the operator does not get it.
- Each `made_up` result, and each argument in `writes`, is filled with seeded values: finite numbers, random
  bytes for a type of one byte, and zeros for wider integers and booleans. Other results are kept as they are.
- If the function reads the values of tensors and is called in compiled code, pass `shape=`, a function of the
  same kind that does not.

An operator with no known shape raises `StandInNotImplementedError`. For a library that has no schemas, such
as fla_npu, declare an `@operator` that returns `seeded(name, made_up(...))`.
"""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map_only

from .surface import OPERATORS, Operator

F = TypeVar("F", bound=Callable[..., Any])

#: Namespace of `torch.ops` -> name -> what gives its results.
DECLARED: dict[str, dict[str, Operator]] = {namespace: {} for namespace in OPERATORS}

calls: Counter[str] = Counter()
"""How often this process has made each opaque call."""


def generator(name: str) -> torch.Generator:
    """Count one opaque call, and return the source of its made-up values.

    The seed leaves out the call's inputs, so that one difference between two pairs does not spread.
    """
    calls[name] += 1
    return torch.Generator().manual_seed(zlib.crc32(f"{name} {calls[name]}".encode()))


def opaque(namespace: str = "npu", *names: str, **traits: Any) -> Callable[[F], F]:
    """Declare the results of an opaque operator, or of several `names` that have the same."""

    def declare(function: F) -> F:
        for name in names or [function.__name__]:
            DECLARED[namespace][name] = Operator(function, **traits)
        return function

    return declare


def made_up(like: Tensor | Sequence[int], dtype: torch.dtype | None = None) -> Tensor:
    """Return a placeholder for a result, given a tensor that it resembles or a shape (of float32)."""
    if isinstance(like, Tensor):
        return torch.empty(like.shape, dtype=dtype or like.dtype, device="meta")
    return torch.empty(tuple(like), dtype=dtype or torch.float32, device="meta")


def seeded(name: str, results: Any, written: object = ()) -> Any:
    """Count one opaque call, fill the tensors in `written`, and return `results` with values in them."""
    source = generator(name)
    for tensor in tree_leaves(written):
        if tensor is not None:
            tensor.copy_(_values(tensor, source))
    return tree_map_only(Tensor, lambda each: _values(each, source) if each.is_meta else each, results)


def _values(like: Tensor, source: torch.Generator) -> Tensor:
    if like.element_size() == 1 and like.dtype != torch.bool:
        # Bytes often hold a floating type of eight bits, and those below 120 are finite in all of them.
        return torch.randint(120, like.shape, generator=source, dtype=torch.uint8, device="cpu").view(
            like.dtype
        )
    if like.is_floating_point():
        return torch.randn(like.shape, generator=source, dtype=torch.float32, device="cpu").to(like.dtype)
    return torch.zeros(like.shape, dtype=like.dtype, device="cpu")  # the one index that is always valid
