"""Replaces a function with generated straight-line code.

The result is a plain function that takes no lock and keeps no count, so `torch.compile` traces through it.
"""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from ascend_compat.apply.hook import ROOTS
from ascend_compat.apply.journal import ABSENT
from ascend_compat.apply.step import Step

CALL = "_original(*args, **kwargs)"


@dataclass(eq=False, repr=False)
class Body:
    """The lines of a replacement for `original`, and the values they name."""

    original: Callable[..., Any]
    owner: Any

    def __post_init__(self) -> None:
        self.lines: list[str] = []
        self.values: dict[str, Any] = {"_original": self.original}
        self.awaiting = "await " if inspect.iscoroutinefunction(self.original) else ""

    def name(self, value: Any) -> str:
        """Make a value available to the code. Nothing a shim supplies is ever spliced in as source."""
        name = f"_value{len(self.values)}"
        self.values[name] = value
        return name

    @functools.cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        # A pydantic dataclass's __init__ takes anything and drops what it does not know; the class knows.
        if getattr(self.original, "__name__", "") == "__init__" and "__pydantic_fields__" in vars(self.owner):
            this = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
            return {"self": this, **inspect.signature(self.owner).parameters}
        return dict(inspect.signature(self.original).parameters)

    @property
    def positional(self) -> list[str]:
        return [name for name, each in self.parameters.items() if each.kind <= each.POSITIONAL_OR_KEYWORD]

    def compile(self) -> FunctionType:
        # With the original's globals, its string annotations still resolve. Without `__name__`, torch.compile
        # reads this namespace and not the module of that name.
        namespace = {**getattr(inspect.unwrap(self.original), "__globals__", {}), **self.values}
        namespace.pop("__name__", None)
        head = f"{'async ' if self.awaiting else ''}def shimmed(*args, **kwargs):"
        # vLLM reads the file of everything it traces, except for this name.
        exec(compile("\n    ".join([head, *self.lines]), "<string>", "exec"), namespace)
        function: FunctionType = namespace["shimmed"]
        return function


def replace(step: Step, owner: Any, name: str, write: Callable[[Body], None]) -> None:
    """Put the function that `write` describes in the place of `owner.name`."""
    raw = (
        inspect.getattr_static(owner, name, ABSENT)
        if isinstance(owner, type)
        else getattr(owner, name, ABSENT)
    )
    if raw is ABSENT:
        raise step.mismatch(f"there is no {name}")
    original: Any = raw.fget if isinstance(raw, property) else raw
    original = raw.__func__ if isinstance(raw, (staticmethod, classmethod)) else original
    defined_here = isinstance(owner, ModuleType) and getattr(original, "__module__", None) == owner.__name__
    if not callable(original):
        raise step.mismatch(f"{name} is a {type(original).__name__}, not a function")
    if isinstance(original, type) and defined_here:
        raise step.mismatch(f"{name} is a class; its constructor is {name}.__init__")

    body, plain = Body(original, owner), Body(original, owner)
    if isinstance(owner, type) and type(raw) is not raw.__class__:
        body.values["_original"] = _through_proxy(raw, owner)
    write(body)
    function = body.compile()
    functools.update_wrapper(function, original, updated=() if isinstance(original, type) else ("__dict__",))
    for method in ("cache_clear", "cache_info"):
        if hasattr(original, method):
            setattr(function, method, getattr(original, method))
    step.on_undo(lambda: _pass_through(function, plain))

    if isinstance(raw, property):
        step.set(owner, name, raw.getter(function))
    else:
        step.set(owner, name, raw.__class__(function) if raw is not original else function)
    if defined_here:
        for module, copy in _copies(original, owner, step.late or bool(step.action.once_imported)):
            step.set(module, copy, function)


def _through_proxy(proxy: Any, owner: type) -> Callable[..., Any]:
    """A method under wrapt poses as what it wraps. Its wrapper is told the instance only if it is bound."""
    if isinstance(proxy, staticmethod):
        return proxy.__get__(None, owner)
    if isinstance(proxy, classmethod):
        return lambda cls, /, *args, **kwargs: proxy.__get__(None, cls)(*args, **kwargs)
    return lambda self, /, *args, **kwargs: proxy.__get__(self, type(self))(*args, **kwargs)


def _pass_through(function: FunctionType, plain: Body) -> None:
    """Disarm a function that others may have copied or wrapped since."""
    plain.lines.append(f"return {plain.awaiting}{CALL}")
    function.__code__ = plain.compile().__code__


def _copies(original: object, home: ModuleType, everywhere: bool) -> Iterator[tuple[ModuleType, str]]:
    """Names bound by `from home import original`. Just after its import, only an import cycle has any."""
    packages = (*ROOTS, "__main__", home.__name__.partition(".")[0])
    for name, module in reversed(sys.modules.copy().items()):
        if isinstance(module, ModuleType) and name.partition(".")[0] in packages:
            yield from [(module, key) for key, value in vars(module).copy().items() if value is original]
        if module is home and not everywhere:
            return
