"""Follows imports and inheritance through the index, for all releases at once."""

from __future__ import annotations

import functools
import operator
from collections import Counter
from collections.abc import Iterable, Sequence

from ascend_compat.declare.target import Target
from ascend_compat.sources.homes import closest, nearness, new_home
from ascend_compat.sources.names import Index, Row

_SAMPLED = 4  # each member costs a search of the whole index
_DEPTH = 12  # imports and bases are matched by name, so they can form a cycle


def union(rows: Iterable[Row]) -> int:
    return functools.reduce(operator.or_, (row.releases for row in rows), 0)


def within(rows: Iterable[Row], releases: int) -> list[Row]:
    return [row._replace(releases=row.releases & releases) for row in rows if row.releases & releases]


def presence(index: Index, module: str, name: str = "", depth: int = _DEPTH) -> int:
    """The releases in which `from module import name` works."""
    releases = union(index.rows(module, name))
    if name and depth:
        releases |= union(index.rows(f"{module}.{name}"))
        for star in index.rows(module, "*"):
            origin = Target.parse(star.detail).module
            if origin.partition(".")[0] == star.package:
                releases |= star.releases & presence(index, origin, name, depth - 1)
    return releases


def definitions(index: Index, module: str, name: str, releases: int, depth: int = _DEPTH) -> list[Row]:
    """What `module:name` is in each release. Where it is not there, what it moved from or to."""
    package, found = module.partition(".")[0], []
    here = within(index.rows(module, name), releases)
    for row in here:
        origin, original = Target.parse(row.detail)
        if row.kind != "import":
            found.append(row)
        elif depth:
            other = origin.partition(".")[0]
            span = row.releases if other == package else index.every(other)
            found += definitions(index, origin, original, span, depth - 1)
    left = releases & ~union(here)
    namesakes = (
        [row for row in index.named(name) if row.package == package and row.kind != "value"] if left else []
    )
    lifetime = union(row for row in namesakes if row.module == module)
    others = {row.module for row in within(namesakes, lifetime)}  # what was there beside it is something else
    for row in sorted(namesakes, key=lambda row: nearness(row.module, module), reverse=True):
        if row.module not in others:
            found += within([row], left)
            left &= ~row.releases
    return found


def lineage(index: Index, classes: Iterable[Row], depth: int = _DEPTH) -> list[Row]:
    """The classes, then their ancestors, each for the releases in which it is one."""
    found = [row for row in classes if row.kind == "class"]
    bases: dict[tuple[str, str], int] = {}
    for row in found if depth else ():
        for base in row.detail.split():
            if index.rows(row.module, base):  # or else it is another package's
                bases[row.module, base] = bases.get((row.module, base), 0) | row.releases
    parents = {
        parent: None
        for (module, base), releases in bases.items()
        for parent in definitions(index, module, base, releases)
        if parent not in found
    }
    return found + lineage(index, parents, depth - 1) if parents else found


def members(index: Index, classes: Iterable[Row], name: str) -> list[Row]:
    return [
        row for cls in classes for row in within(index.rows(cls.module, f"{cls.name}.{name}"), cls.releases)
    ]


def methods(index: Index, classes: Sequence[Row], name: str) -> list[Row]:
    """A method's definitions, the nearest first. A class with fields and no `__init__` takes its fields."""
    found = []
    for cls in classes:
        written = [row for row in members(index, [cls], name) if row.kind in ("def", "abstract")]
        found += written
        for bit in bits(cls.releases & ~union(written)) if name == "__init__" else ():
            if _fields(index, cls, bit):
                fields = {f: d for each in within(classes[::-1], bit) for f, d in _fields(index, each, bit)}
                detail = " ".join(["self", *(field + default for field, default in fields.items())])
                found.append(Row(cls.module, f"{cls.name}.__init__", bit, "fields", detail))
    return found


def _fields(index: Index, cls: Row, bit: int) -> list[tuple[str, str]]:
    rows = (row for row in index.module(cls.module) if row.kind == "field" and row.releases & bit)
    return [
        (row.name[len(cls.name) + 1 :], row.detail) for row in rows if row.name.startswith(f"{cls.name}.")
    ]


def bits(releases: int) -> list[int]:
    """Each release on its own, the oldest first."""
    return [1 << place for place in range(releases.bit_length()) if releases >> place & 1]


def name_homes(index: Index, module: str, name: str, had: int, target: int) -> list[str]:
    """Where release `target` keeps what was `module:name` in release `had`."""
    package = module.partition(".")[0]
    for origin in definitions(index, module, name, had):
        if origin.package != package:
            return [origin.symbol]
        if presence(index, origin.module, origin.name) & target:
            return [origin.symbol]  # it was only imported there
        others = [row for row in index.named(origin.name) if row.package == package]
        # `Name = Any`, for type checkers, is something else.
        others = [row for row in others if (row.kind == "value") == (origin.kind == "value")]
        older, holders = ([row.module for row in within(others, each)] for each in (had, target))
        home = new_home(module, holders, older)
        return [f"{home}.{origin.name}"] if home else []
    return module_homes(index, f"{module}.{name}", (), had, target) if index.rows(f"{module}.{name}") else []


def module_homes(index: Index, module: str, wanted: Sequence[str], had: int, target: int) -> list[str]:
    """Where most of a module's or a package's definitions are in release `target`."""
    if homes := [home for name in wanted for home in name_homes(index, module, name, had, target)]:
        return homes
    for inside in ([module], index.modules_under(module)):
        rows = [row for each in inside for row in within(index.module(each), had) if "." not in row.name]
        defined = [row for row in rows if row.kind in ("class", "def")] or [
            r for r in rows if r.kind == "import"
        ]
        moves = (
            home for row in defined[:60] for home in name_homes(index, row.module, row.name, had, target)
        )
        votes = Counter(home.rpartition(".")[0] for home in moves)
        if votes.total() > len(defined[:60]) // 3:
            return [home for home, _ in votes.most_common(3)]
        if defined:
            break
    return []


def member_homes(index: Index, member: str, package: str, had: int, lost: int) -> list[str]:
    """The classes that gained a member of this name just as another lost it, unless many did."""
    rows = [row for row in index.members(member) if row.package == package]
    older = {row.name for row in within(rows, had)}
    gained = sorted({row.symbol for row in within(rows, lost) if row.name not in older})
    return gained if len(gained) <= 2 else []


def lookalike(index: Index, module: str, name: str, had: int, lost: int) -> str | None:
    """A similar name that came to the same module or class just as this one went."""
    scope, _, leaf = name.rpartition(".")
    before, after = (
        {
            row.name.rpartition(".")[2]
            for row in within(index.module(module), bit)
            if row.name.rpartition(".")[0] == scope
        }
        for bit in (had, lost)
    )
    return closest(leaf, after - before)


def successor(index: Index, module: str, name: str, had: int, target: int) -> str | None:
    """The class of release `target` that has most of the members of one that went."""
    classes = lineage(index, definitions(index, module, name, had))
    own = {leaf for cls in classes for leaf in _leaves(index, cls.module, cls.name, had)}
    holders = (
        row for leaf in sorted(own, key=len)[-_SAMPLED:] for row in within(index.members(leaf), target)
    )
    likeness = {}
    for place in {(row.module, row.name.rpartition(".")[0]) for row in holders if row.package == "vllm"}:
        theirs = _leaves(index, *place, target)
        likeness[".".join(place)] = len(own & theirs) / len(own | theirs) * (len(own & theirs) > 2)
    return max(
        (each for each in sorted(likeness) if likeness[each] >= 0.5), key=likeness.__getitem__, default=None
    )


def _leaves(index: Index, module: str, cls: str, releases: int) -> set[str]:
    names = (row.name.rpartition(".") for row in within(index.module(module), releases))
    return {leaf for owner, _, leaf in names if owner == cls and not leaf.startswith("_")}
