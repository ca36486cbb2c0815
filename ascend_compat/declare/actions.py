"""The things a shim can do. A target is `module` or `module:Qualified.name`.

They are not frozen, since generating that code is a twentieth of a launch. Treat them as if they were.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ascend_compat.declare.fields import (
    is_dotted,
    is_keyed_by_name,
    is_list_of,
    is_target,
    require,
    require_release,
)
from ascend_compat.declare.target import Target

Function = Callable[..., Any]
UNSET: Any = object()


@dataclass(eq=False, repr=False)
class Action:
    """Runs when the target's module has been imported or, if given, the module `once_imported`.

    Name the plugin's patch module there to adapt what that patch puts into vLLM.
    """

    target: str
    once_imported: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        require(is_target(self.target), self, "target", '"module" or "module:name"')
        require(self.path or isinstance(self, (Moved, Omit, Run)), self, "target", '"module:name"')
        require(
            self.once_imported is None or is_dotted(self.once_imported), self, "once_imported", "a module"
        )

    def __repr__(self) -> str:
        """Written once here, since generating one for each action would slow every launch."""
        return (
            f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"
        )

    @property
    def module(self) -> str:
        return Target.parse(self.target).module

    @property
    def path(self) -> str:
        return Target.parse(self.target).path

    @property
    def trigger(self) -> str:
        return self.once_imported or self.module


@dataclass(eq=False, repr=False)
class Moved(Action):
    """A module, package or module-level name that now lives at `to`.

    A module that was split lists its new homes; one whose names are all provided by other actions lists none.
    """

    to: str | Sequence[str]

    def __post_init__(self) -> None:
        super().__post_init__()
        require("." not in self.path, self, "target", "a module or a top-level name (Renamed is for members)")
        if self.path:
            require(is_target(self.to), self, "to", '"module" or "module:name"')
        else:
            listed = isinstance(self.to, (str, list, tuple)) and all(map(is_dotted, self.homes))
            require(listed, self, "to", "a module or a list of modules")
        require(self.target not in self.homes, self, "to", "a place other than the target")

    @property
    def homes(self) -> tuple[str, ...]:
        """The new modules or, for a name, its one new `module:name`."""
        if not isinstance(self.to, str):
            return tuple(self.to)
        home = Target.parse(self.to)
        return (str(Target(home.module, home.path or self.path)),)


@dataclass(eq=False, repr=False)
class Adapt(Action):
    """Lets a function take the arguments its callers send.

    `order`, `drop`, `convert` and the keys of `rename` use the caller's names; `default` uses the function's.
    `drop` gives each argument's "feature off" value, or a predicate for it. Any other value is refused.
    """

    rename: Mapping[str, str] = field(default_factory=dict)
    drop: Mapping[str, Any] = field(default_factory=dict)
    default: Mapping[str, Any] = field(default_factory=dict)
    convert: Mapping[str, Function] = field(default_factory=dict)
    order: Sequence[str] | None = None
    result: Function | None = None
    feature: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("rename", "drop", "default", "convert"):
            require(is_keyed_by_name(getattr(self, name)), self, name, "a dict keyed by argument name")
        require(all(map(is_dotted, self.rename.values())), self, "rename", "argument names as values")
        require(all(map(callable, self.convert.values())), self, "convert", "functions as values")
        require(self.order is None or is_list_of(self.order, str), self, "order", "a list of argument names")
        require(self.result is None or callable(self.result), self, "result", "a function")
        changes = self.rename or self.drop or self.default or self.convert or self.result
        require(changes or self.order is not None, self, "target", "something to adapt beside the target")


@dataclass(eq=False, repr=False)
class Supply(Action):
    """Adds a method, attribute or module-level name that is missing.

    `build` makes a value that needs vLLM or the plugin to be imported first. With `as_field`, the value is
    the default of a keyword-only field of a dataclass, and of the subclasses defined from then on. With
    `per_instance`, each instance gets its own result of `build`.
    """

    value: Any = UNSET
    build: Callable[[], Any] | None = None
    as_field: bool = False
    per_instance: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require((self.value is UNSET) == callable(self.build), self, "build", "either a value or a function")
        fits = self.build and "." in self.path and not self.as_field
        require(fits or not self.per_instance, self, "per_instance", "a class's member with `build`")


class KeywordOnly(Action):
    """Lets a subclass of this dataclass have a required field after the base's fields with defaults."""


@dataclass(eq=False, repr=False)
class Renamed(Action):
    """Serves a class's member from `to`, another member or a dotted path from the instance."""

    to: str

    def __post_init__(self) -> None:
        super().__post_init__()
        require("." in self.path, self, "target", '"module:Class.member"')
        require(is_dotted(self.to), self, "to", "the name of a member")


@dataclass(eq=False, repr=False)
class Refuse(Action):
    """Makes a function, method or class exist, and raise when it is used: `feature` cannot be bridged.

    With `only_if`, an existing function raises only for the calls for which `only_if(*args)` is true.
    """

    feature: str
    only_if: Function | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require(isinstance(self.feature, str) and self.feature, self, "feature", "the name of a feature")
        require(self.only_if is None or callable(self.only_if), self, "only_if", "a function")


@dataclass(eq=False, repr=False)
class Omit(Action):
    """Keeps a module of the plugin's from running. Its names can be imported, and refuse `feature` if used.

    Other shims' actions that wait for the module are left out with it.
    """

    feature: str

    def __post_init__(self) -> None:
        super().__post_init__()
        require(not self.path and self.module.startswith("vllm_ascend."), self, "target", "a plugin's module")
        require(isinstance(self.feature, str) and self.feature, self, "feature", "the name of a feature")


@dataclass(eq=False, repr=False)
class Wrap(Action):
    """Runs code with a function.

    `before(*args)`, `around(function, *args)` and `after(result, *args)` get the call's arguments; the last
    two return its result. `preserving` and `swapping` name attributes as `argument.a.b` or `module:name`,
    and restore them when the call ends. Calls for which `only_if(*args)` is false are left alone.
    """

    before: Function | None = None
    around: Function | None = None
    after: Function | None = None
    preserving: Sequence[str] = ()
    swapping: Mapping[str, Any] = field(default_factory=dict)
    only_if: Function | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("before", "around", "after", "only_if"):
            require(getattr(self, name) is None or callable(getattr(self, name)), self, name, "a function")
        require(is_list_of(self.preserving, str), self, "preserving", "a list of attributes")
        require(isinstance(self.swapping, Mapping), self, "swapping", "a dict of attributes and values")
        for name in ("preserving", "swapping"):
            named = all(is_target(path) and not path.isidentifier() for path in getattr(self, name))
            require(named, self, name, '"argument.attribute" or "module:name"')
        changes = self.before or self.around or self.after or self.preserving or self.swapping
        require(changes, self, "target", "something to run beside the target")


@dataclass(eq=False, repr=False)
class Run(Action):
    """Calls a function once a module has been imported. It is not undone, so prefer any other action."""

    call: Callable[[], object]

    def __post_init__(self) -> None:
        super().__post_init__()
        require(not self.path, self, "target", "a module")
        require(callable(self.call), self, "call", "a function")


@dataclass(eq=False, repr=False, init=False)
class Gate(Action):
    """Makes the plugin's `vllm_version_is` true for the release `believes` only, or for none.

    `within` limits that to one module of the plugin.
    """

    believes: str | None
    within: str | None

    def __init__(self, believes: str | None, *, within: str | None = None) -> None:
        self.target, self.believes, self.within = "vllm_ascend.utils:vllm_version_is", believes, within
        require_release(self, "believes")
        require(within is None or is_dotted(within), self, "within", "a module of the plugin")
