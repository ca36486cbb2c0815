"""The one reader of target strings: `module` or `module:Qualified.name`."""

from __future__ import annotations

from typing import NamedTuple


class Target(NamedTuple):
    module: str
    path: str = ""
    """The qualified name within the module. Empty for the module itself."""

    @classmethod
    def parse(cls, text: str) -> Target:
        module, _, path = text.partition(":")
        return cls(module, path)

    def __str__(self) -> str:
        return f"{self.module}:{self.path}" if self.path else self.module

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    @property
    def parts(self) -> list[str]:
        return self.path.split(".") if self.path else []

    @property
    def dotted(self) -> str:
        """As findings and error messages spell it."""
        return ".".join([self.module, *self.parts])
