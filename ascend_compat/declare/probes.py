"""Questions about source code, which tell whether a tree has a change."""

from __future__ import annotations

from dataclasses import dataclass

from ascend_compat.declare.fields import is_target, require
from ascend_compat.declare.target import Target


@dataclass(frozen=True)
class Probe:
    """Looks for a module, or a definition in it (`module:Class.method`), and for `text` inside that."""

    target: str
    text: str = ""

    def __post_init__(self) -> None:
        require(is_target(self.target), self, "target", '"module" or "module:name"')
        require(self.package in ("vllm", "vllm_ascend"), self, "target", "a place in vllm or vllm_ascend")
        require(isinstance(self.text, str), self, "text", "a string")

    @property
    def package(self) -> str:
        return Target.parse(self.target).package


class Has(Probe):
    """Holds where the target exists and contains the text."""


class Lacks(Probe):
    """Holds where the target is absent, or does not contain the text."""
