"""How the stand-in declares modules and operators, and how it refuses everything else."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Operator:
    compute: Callable[..., Any]
    writes: Sequence[str] = ()
    """The arguments that it changes."""
    shape: Callable[..., Any] | None = None
    """Stands for it in a trace, if `compute` reads the values of tensors."""
    updatable: bool = False
    """Whether it has the `.out` form and the workspace that a captured graph needs."""


#: Namespace of `torch.ops` -> name -> implementation.
OPERATORS: dict[str, dict[str, Operator]] = {"npu": {}, "atb": {}, "_C_ascend": {}, "fla_npu": {}}


def operator(namespace: str = "npu", name: str | None = None, **traits: Any) -> Callable[[F], F]:
    """Declare an operator. Give it the real schema's parameters, less those that it cannot honour."""

    def declare(function: F) -> F:
        OPERATORS[namespace][name or function.__name__] = Operator(function, **traits)
        return function

    return declare


def require(holds: object, rule: str) -> None:
    """One of the real operator's documented rules."""
    if not holds:
        raise RuntimeError(f"on an NPU, {sys._getframe(1).f_code.co_name} takes only {rule}")


class StandInNotImplementedError(NotImplementedError):
    """`verify` knows this name and the next, and does not blame the pair for them."""


class StandInAttributeError(AttributeError):
    """The real torch_npu may have the name."""


def refuse(what: str) -> NoReturn:
    raise StandInNotImplementedError(f"the CPU stand-in for torch_npu does not implement {what}")


def only(*allowed: object, **arguments: object) -> None:
    """Refuse any of `arguments` whose value is not among `allowed`."""
    for name, value in arguments.items():
        if not any(
            value is choice or (isinstance(value, (int, float, str)) and value == choice)
            for choice in allowed
        ):
            shown = repr(value) if not hasattr(value, "shape") else type(value).__name__
            refuse(f"{sys._getframe(1).f_code.co_name}({name}={shown})")


def unimplemented(name: str) -> Callable[..., NoReturn]:
    """Something that can be imported but not called."""

    def call(*args: object, **kwargs: object) -> NoReturn:
        refuse(name)

    return call


def nothing(*args: object, **kwargs: object) -> None:
    """For calls that only order or tune asynchronous work: on a CPU every operator has already finished."""


class _Importer:
    """Serves the declared modules through the import system, since the plugin reloads some of them."""

    def __init__(self) -> None:
        self.members: dict[str, dict[str, object]] = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in self.members else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, made: ModuleType) -> None:
        vars(made).update(self.members[made.__name__])


_IMPORTER = _Importer()
sys.meta_path.insert(0, _IMPORTER)


def importable(name: str, /, *uncallable: str, **members: object) -> None:
    """Declare a module with `members`, and with the names in `uncallable` raising when called."""
    _IMPORTER.members[name] = {**{each: unimplemented(f"{name}.{each}") for each in uncallable}, **members}


def module(name: str, /, *uncallable: str, **members: object) -> ModuleType:
    """Declare a module and import it, which makes it an attribute of its parent."""
    importable(name, *uncallable, **members)
    return importlib.import_module(name)


def open_module(name: str, **members: object) -> ModuleType:
    """A module of kernels, any of which can be imported, and only `members` called."""

    def member(attribute: str) -> Callable[..., NoReturn]:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        return unimplemented(f"{name}.{attribute}")

    return module(name, __getattr__=member, **members)
