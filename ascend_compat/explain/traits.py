"""Turns a symptom into questions about the releases: in which of them would this error arise?"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ascend_compat.apply.hook import ROOTS
from ascend_compat.explain import lookup
from ascend_compat.explain.index import Index, Row
from ascend_compat.explain.lookup import bits, union, within
from ascend_compat.explain.symptoms import Symptom


@dataclass(frozen=True)
class Trait:
    """Something that some releases of one package have, and others lack."""

    kind: str  # the symptom's
    module: str
    name: str  # `name`, `Class.member`, or empty for the module
    has: int
    lacks: int
    harmful: bool = False  # whether the error comes of having it, not of lacking it
    parameter: str = ""
    forms: Sequence[Row] = ()  # its definitions, the nearest first
    classes: Sequence[Row] = ()  # the class in the error, and its ancestors
    plugins: int = -1  # the plugin releases that the error could come from

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    @property
    def symbol(self) -> str:
        return f"{self.module}.{self.name}" if self.name else self.module


def traits(index: Index, symptom: Symptom, plugin: int) -> Iterator[Trait]:
    """The likeliest first. `plugin` has the bit of each plugin release that may be installed."""
    if symptom.kind in ("module", "name"):
        if (package := symptom.owner.partition(".")[0]) in ROOTS:
            name = symptom.names[0] if symptom.kind == "name" else ""
            has = lookup.presence(index, symptom.owner, name)
            yield Trait(symptom.kind, symptom.owner, name, has, index.every(package) & ~has)
        return
    owner = symptom.owner.rpartition("<locals>.")[2]
    is_call = symptom.kind not in ("member", "abstract", "base")
    top, _, method = owner.rpartition(".") if "." in owner else (owner, "", "")
    for module in _candidates(index, top, symptom):
        package = module.partition(".")[0]
        rows = lookup.definitions(index, module, top, index.every(package))
        if is_call:
            yield from _calls(index, symptom, rows, method, plugin)
        elif symptom.kind == "base":
            has = union(row for row in rows if row.kind == "class" and row.package == package)
            yield Trait("base", module, top, has, union(rows) & ~has)
        else:
            yield from _members(index, symptom, rows, plugin)


def _candidates(index: Index, name: str, symptom: Symptom) -> list[str]:
    """The modules that define a name: those in the traceback, or else all, the longest-lived first."""
    rows = [row for row in index.named(name) if row.kind != "value"]
    lives = {
        row.module: union(each for each in rows if each.module == row.module).bit_count() for row in rows
    }
    framed = [module for module in reversed(symptom.modules) if module in lives]
    return list(dict.fromkeys(framed)) or sorted(lives, key=lambda module: -lives[module])[:4]


def _split(rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    return [row for row in rows if row.package == "vllm"], [row for row in rows if row.package != "vllm"]


def _family(index: Index, rows: Sequence[Row], plugin: int) -> tuple[list[Row], list[Row], int]:
    """vLLM's and the plugin's classes among the ancestors, and the plugin releases that inherit from vLLM."""
    theirs, ours = _split(rows)
    if not ours:
        return lookup.lineage(index, theirs), [], plugin
    heirs = [row for row in within(ours, plugin) if _split(lookup.lineage(index, [row]))[0]]
    return _split(lookup.lineage(index, heirs))[0], _split(lookup.lineage(index, ours))[1], union(heirs)


def _members(index: Index, symptom: Symptom, rows: Sequence[Row], plugin: int) -> Iterator[Trait]:
    theirs, ours, heirs = _family(index, rows, plugin)
    for name in symptom.names:
        own = lookup.members(index, ours, name)
        inherited = lookup.members(index, theirs, name)
        if symptom.kind == "abstract":
            inherited = [row for row in inherited if row.kind == "abstract"]
        if inherited:
            has, first = union(inherited), inherited[0]
            options = [symptom.kind == "abstract"]
            if symptom.kind == "member" and ours and any(row.kind == "value" for row in inherited):
                # vLLM's code reads an attribute that its __init__ sets, and the plugin skips that __init__.
                reads_it = symptom.raised_in == "vllm" or (
                    not symptom.raised_in and has > union(theirs) & ~has
                )
                options = [reads_it, not reads_it]
            for harmful in options:
                plugins = heirs & ~union(own) if harmful else heirs
                lacks = union(theirs) & ~has
                classes = [*ours, *theirs]
                yield Trait(
                    symptom.kind,
                    first.module,
                    first.name,
                    has,
                    lacks,
                    harmful,
                    "",
                    inherited,
                    classes,
                    plugins,
                )
        if own and symptom.kind == "member" and symptom.raised_in not in ROOTS:
            lacks = union(ours) & ~union(own)
            yield Trait("member", own[0].module, own[0].name, union(own), lacks, forms=own, classes=ours)


def _calls(index: Index, symptom: Symptom, rows: Sequence[Row], method: str, plugin: int) -> Iterator[Trait]:
    is_class = any(row.kind == "class" for row in rows)
    bases, heirs, _ = _family(index, rows, plugin) if is_class else ([], [], 0)
    if is_class:
        theirs, ours = (lookup.methods(index, classes, method or "__init__") for classes in (bases, heirs))
    else:
        theirs, ours = _split([row for row in rows if row.kind == "def"])
    if ours and not theirs and method != "__init__":  # patched in, not inherited
        same_name = index.members(method) if method else index.named(ours[0].name)
        theirs = [row for row in _split(same_name)[0] if row.kind in ("def", "abstract")]
    parameter = symptom.names[0]
    has, harmful = _question(symptom.kind, parameter)

    def trait(forms: Sequence[Row], test: Callable[[Row], bool], harmful: bool, plugins: int) -> Trait:
        yes = _where(forms, test)
        named = max(within(forms, yes) or forms, key=lambda row: row.name == forms[0].name)
        lacks, classes = union(forms) & ~yes, [*heirs, *bases]
        return Trait(
            symptom.kind, named.module, named.name, yes, lacks, harmful, parameter, forms, classes, plugins
        )

    if theirs and ours:  # vLLM calls the plugin's function with the arguments of its own
        failing = _where(ours, lambda row: has(row) == harmful) & plugin
        passes = _question("keyword" if symptom.kind == "required" else symptom.kind, parameter)[0]
        yield trait(
            theirs,
            lambda row: passes(row._replace(detail=row.detail.replace("**", ""))),
            not harmful,
            failing,
        )
    elif theirs:
        yield trait(theirs, has, harmful, plugin)
    if ours and symptom.raised_in not in ROOTS:
        yield trait(ours, has, harmful, -1)


def _where(forms: Sequence[Row], test: Callable[[Row], bool]) -> int:
    """The releases whose nearest definition passes the test."""
    return sum(bit for bit in bits(union(forms)) if test(within(forms, bit)[0]))


def _question(kind: str, parameter: str) -> tuple[Callable[[Row], bool], bool]:
    """What to ask of the function that was called, and whether a yes means that the call fails."""

    def positional(row: Row) -> list[str]:
        return row.detail.partition("*")[0].replace("=", "").split()

    if kind == "keyword":
        return lambda row: not {parameter, "**"}.isdisjoint(row.detail.replace("=", "").split()), False
    if kind == "required":
        return lambda row: parameter in row.detail.split(), True
    return lambda row: len(positional(row)) >= int(parameter), False
