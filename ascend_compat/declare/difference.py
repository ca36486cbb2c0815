"""A harmless way in which an upstream change alters the calls that the card receives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ascend_compat.declare.fields import is_dotted, is_list_of, is_target, require, require_release
from ascend_compat.declare.subjects import CHIPS


@dataclass(frozen=True)
class Call:
    """The calls of some operators that are made while one function runs."""

    made_in: str
    """A function of vLLM, the plugin or a shim, as `module:name`. A method is named without its class."""
    operators: Sequence[str]
    """Their names as a report prints them, such as `aten.zeros`."""
    arguments: Sequence[str] = ()
    """For a changed call, the arguments that may differ. `name.values` lets only a tensor's values differ."""

    def __post_init__(self) -> None:
        require(is_target(self.made_in) and ":" in self.made_in, self, "made_in", "`module:function`")
        for name in ("operators", "arguments"):
            names = getattr(self, name)
            require(is_list_of(names, str) and all(map(is_dotted, names)), self, name, "a list of names")
        require(self.operators, self, "operators", "at least one operator")


@dataclass(eq=False, kw_only=True)
class Difference:
    """What a module of the `differences` folder declares, as `DIFFERENCE`. Its docstring gives the reason."""

    since: str | None
    """The first vLLM release with the change. None is for values that differ between any two launches."""
    upstream_pr: int | None = None
    chip: str | None = None
    """The only chip on which the calls change. It narrows calls that no function tells apart."""
    added: Sequence[Call] = ()
    """Calls that the card receives only from that release on."""
    removed: Sequence[Call] = ()
    """Calls that it receives only before that release."""
    changed: Sequence[Call] = ()
    """Calls that it receives on both sides, with other arguments."""

    def __post_init__(self) -> None:
        if self.since is None:
            values = all(name.endswith(".values") for each in self.changed for name in each.arguments)
            fitting = values and not (self.added or self.removed)
            require(fitting, self, "since", "the first vLLM release with the change")
        require_release(self, "since")
        require(self.chip in (None, *CHIPS), self, "chip", f"one of {', '.join(CHIPS)}")
        for name in ("added", "removed", "changed"):
            require(is_list_of(getattr(self, name), Call), self, name, "a list of Call")
        require(self.added or self.removed or self.changed, self, "added", "added, removed or changed calls")
        require(all(each.arguments for each in self.changed), self, "changed", "calls that name `arguments`")
