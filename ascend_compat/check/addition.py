"""One thing that the newer vLLM adds, with its verdict and the evidence for it."""

from __future__ import annotations

import enum
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ascend_compat.declare.subjects import Subject

AdditionKind = Literal["flag", "config-field", "variable", "request-field", "route"]


class Verdict(enum.Enum):
    HANDLED = "handled"
    """vLLM acts on it in code that still runs with the plugin, or vLLM itself only checks and records it."""
    CARRIED = "carried"
    """A shim carries it to the plugin."""
    REFUSED = "refused"
    """A shim declares that it cannot work."""
    OTHER_HARDWARE = "other-hardware"
    """Only code for other devices reads it."""
    IGNORED = "ignored"
    """The code that acts on it does not run with the plugin, so a launch must refuse it."""


class Loss(NamedTuple):
    """A function of vLLM's that acts on an addition, and does not run with the plugin."""

    reader: str
    """The function, as "module:Class.method"."""
    replacement: str | None
    """The plugin's code that runs instead. None if the plugin has nothing that leads to the reader."""
    feature: str | None = None
    """The feature that brings the replacement in. None if it is there by default."""
    unless: str | None = None
    """The feature that takes a default replacement away, so that the addition works."""


@dataclass(frozen=True, kw_only=True)
class Addition:
    kind: AdditionKind
    name: str
    """As a user writes it: a flag, a dotted key, a variable, `Class.field` or a path."""
    symbol: str
    """The dotted name that a shim lists in `covers`."""
    subject: Subject
    """How a launch recognises it."""
    verdict: Verdict
    readers: tuple[str, ...] = ()
    """The functions that act on it and are not lost. For other hardware, those that read it there."""
    losses: tuple[Loss, ...] = ()
    shim: str | None = None

    @property
    def unless(self) -> str | None:
        """The feature with which it works, though it is lost by default."""
        ways_out = {loss.unless for loss in self.losses}
        return ways_out.pop() if len(ways_out) == 1 else None

    @property
    def features(self) -> list[str]:
        """The features under which it is lost. Empty if it is lost under all of them, or under none."""
        if any(loss.feature is None for loss in self.losses):
            return []
        return sorted({loss.feature for loss in self.losses if loss.feature})
