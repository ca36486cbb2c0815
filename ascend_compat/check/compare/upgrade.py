"""What a rule is given: the plugin beside the new vLLM and, usually, beside the old."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ascend_compat.check.compare.moves import Moves
from ascend_compat.check.finding import BreakKind, Finding
from ascend_compat.check.infer.definitions import Class, Function
from ascend_compat.check.usage.inventory import U
from ascend_compat.check.usage.usage import Usage
from ascend_compat.check.usage.uses import Place


@dataclass(frozen=True)
class Upgrade:
    old: Usage | None
    new: Usage
    moves: Moves

    def uses(self, kind: type[U]) -> Iterator[tuple[U, U | None]]:
        """Each use on the new side, with the same use on the old side if it runs and is understood there."""
        before = self.old.uses(kind) if self.old else {}
        return ((use, before.get(key)) for key, use in self.new.uses(kind).items())

    def old_class(self, cls: Class) -> Class | None:
        """The plugin's class of the same name on the old side."""
        found = self.old and self.old.by_target.get(cls.target)
        return found if isinstance(found, Class) else None

    def finding(
        self, kind: BreakKind, place: Place, target: str, member: str | None, message: str, **more: Any
    ) -> Finding:
        more.setdefault("fatal", self.new.on_every_launch(place))
        site = place.unit.scope.target
        return Finding(
            kind=kind,
            target=target,
            member=member,
            file=place.file,
            line=place.line,
            site=site,
            message=message,
            **more,
        )


def short(thing: Class | Function) -> str:
    """A name for messages."""
    return thing.qualname.rpartition("<locals>.")[2]
