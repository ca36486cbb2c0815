"""Turns a symptom into questions about the releases: in which of them would this error arise?"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from ascend_compat.apply.hook import ROOTS
from ascend_compat.explain import lookup
from ascend_compat.explain.lookup import bits, union, within
from ascend_compat.logs.symptoms import Symptom
from ascend_compat.sources.names import Index, Row

_CANDIDATES = 4  # a name that more modules or classes define says too little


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
    foreign: bool = False  # whether the class in the error is another package's

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    @property
    def symbol(self) -> str:
        return f"{self.module}.{self.name}" if self.name else self.module

    @property
    def good(self) -> int:
        return self.lacks if self.harmful else self.has


def traits(index: Index, symptom: Symptom, plugin: int) -> Iterator[Trait]:
    """The likeliest first. `plugin` has the bit of each plugin release that may be installed."""
    if symptom.kind in ("module", "name"):
        name = symptom.names[0] if symptom.kind == "name" else ""
        for module in [symptom.owner] if symptom.owner else _candidates(index, name, symptom):
            if (package := module.partition(".")[0]) in ROOTS:
                has = lookup.presence(index, module, name)
                yield Trait(symptom.kind, module, name, has, index.every(package) & ~has)
        return
    owner = symptom.owner.rpartition("<locals>.")[2]
    top, _, method = owner.rpartition(".") if "." in owner else (owner, "", "")
    modules = _candidates(index, top, symptom)
    for module in modules:
        rows = lookup.definitions(index, module, top, index.every(module.partition(".")[0]))
        if symptom.kind == "base":
            has = union(row for row in rows if row.kind == "class")
            yield Trait("base", module, top, has, union(rows) & ~has)
        elif symptom.kind in ("member", "abstract"):
            yield from _members(index, symptom, rows, plugin)
        else:
            yield from _calls(index, symptom, rows, method, plugin)
    if not modules and symptom.raised_in in ROOTS and symptom.kind in ("keyword", "abstract"):
        yield from _foreign_subclass(index, symptom, method)
    elif not modules and symptom.kind == "member":
        # Another package's class is often named for its base: OmniEngineArgs for EngineArgs.
        holders = {row.name.partition(".")[0] for row in _split(index.members(symptom.names[0]))[0]}
        for base in sorted(name for name in holders if top.endswith(name)):
            found = traits(index, replace(symptom, owner=base), plugin)
            yield from (replace(trait, foreign=True) for trait in found)


def _candidates(index: Index, name: str, symptom: Symptom) -> list[str]:
    """The modules that define a name: those in the traceback, or else all, the longest-lived first."""
    lives: dict[str, int] = {}
    for row in index.named(name):
        if row.kind != "value":
            lives[row.module] = lives.get(row.module, 0) | row.releases
    framed = [module for module in dict.fromkeys(reversed(symptom.modules)) if module in lives]
    return framed or sorted(lives, key=lambda module: -lives[module].bit_count())[:_CANDIDATES]


def _split(rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """vLLM's and the plugin's."""
    return [row for row in rows if row.package == "vllm"], [row for row in rows if row.package != "vllm"]


def _family(index: Index, rows: Sequence[Row], plugin: int) -> tuple[list[Row], list[Row]]:
    """A class with its ancestors: vLLM's under the plugin releases in question, and the plugin's in all."""
    theirs, ours = _split(rows)
    bases = _split(lookup.lineage(index, [*theirs, *within(ours, plugin)]))[0]
    return bases, _split(lookup.lineage(index, ours))[1]


def _members(index: Index, symptom: Symptom, rows: Sequence[Row], plugin: int) -> Iterator[Trait]:
    theirs, ours = _family(index, rows, plugin)
    for name in symptom.names:
        own, forms = lookup.members(index, ours, name), lookup.members(index, theirs, name)
        if forms := [row for row in forms if symptom.kind == "member" or row.kind == "abstract"]:
            has, heirs = union(forms), plugin
            if ours:
                lines = ((row, lookup.lineage(index, [row])) for row in within(_split(rows)[1], plugin))
                heirs = union(row for row, line in lines if lookup.members(index, _split(line)[0], name))
            trait = Trait(symptom.kind, forms[0].module, forms[0].name, has, union(theirs) & ~has)
            missing = replace(trait, forms=forms, classes=[*ours, *theirs], plugins=heirs)
            neglected = replace(missing, harmful=True, plugins=heirs & ~union(own))
            if symptom.kind == "abstract":
                yield neglected
            elif not ours or all(row.kind != "value" for row in forms):
                yield missing
            elif symptom.raised_in == "vllm":
                yield neglected  # vLLM's __init__ sets it, and the plugin skips that __init__
            elif not symptom.raised_in and (own or has > trait.lacks):
                yield from (neglected, missing)
            else:
                yield from (missing, neglected)
        if own and symptom.kind == "member" and symptom.raised_in not in ROOTS:
            has = union(own)
            yield Trait(
                "member", own[0].module, own[0].name, has, union(ours) & ~has, forms=own, classes=ours
            )


def _calls(index: Index, symptom: Symptom, rows: Sequence[Row], method: str, plugin: int) -> Iterator[Trait]:
    bases, heirs = _family(index, rows, plugin)
    if bases or heirs:
        theirs, ours = (lookup.methods(index, classes, method or "__init__") for classes in (bases, heirs))
    else:
        theirs, ours = _split([row for row in rows if row.kind == "def"])
    if ours and not theirs and method != "__init__":  # patched in, not inherited
        namesakes = index.members(method) if method else index.named(ours[0].name)
        theirs = [row for row in _split(namesakes)[0] if row.kind in ("def", "abstract")]
    test, harmful = _question(symptom.kind, symptom.names[0])
    classes = [*heirs, *bases]
    if theirs and ours:  # vLLM calls the plugin's function with the arguments of its own
        failing = _where(ours, lambda row: test(row) == harmful) & plugin
        yield replace(_passed(symptom, theirs), harmful=not harmful, classes=classes, plugins=failing)
    elif theirs:
        yield replace(_call(symptom, theirs, test), harmful=harmful, classes=classes, plugins=plugin)
    if ours and symptom.raised_in not in ROOTS:
        yield replace(_call(symptom, ours, test), harmful=harmful, classes=classes)


def _foreign_subclass(index: Index, symptom: Symptom, method: str) -> Iterator[Trait]:
    """vLLM uses another package's class. Its base is unknown, but its name or the argument may tell."""
    abstract = symptom.kind == "abstract"
    forms = _split(index.members(symptom.names[0] if abstract else method))[0] if abstract or method else []
    fitting = [
        row for row in forms if (row.kind == "abstract" if abstract else _names(row, symptom.names[0]))
    ]
    names = dict.fromkeys(row.name for row in sorted(fitting, key=lambda row: len(row.name)))
    alike = [name for name in names if symptom.owner.partition(".")[0].endswith(name.partition(".")[0])]
    for name in alike or (names if len(names) <= _CANDIDATES else ()):
        own = [row for row in (fitting if abstract else forms) if row.name == name]
        everywhere = union(index.named(name.rpartition(".")[0]))
        added = Trait("abstract", own[0].module, name, union(own), everywhere & ~union(own), forms=own)
        yield replace(added if abstract else _passed(symptom, own), harmful=True, foreign=True)


def _passed(symptom: Symptom, forms: Sequence[Row]) -> Trait:
    """Where vLLM passes the argument: its own function names it. `**kwargs` there proves nothing."""
    if symptom.kind == "count":
        return _call(symptom, forms, _question("count", symptom.names[0])[0])
    return _call(symptom, forms, lambda row: _names(row, symptom.names[0]))


def _call(symptom: Symptom, forms: Sequence[Row], test: Callable[[Row], bool]) -> Trait:
    has = _where(forms, test)
    named = (within(forms, has) or forms)[0]
    lacks = union(forms) & ~has
    return Trait(symptom.kind, named.module, named.name, has, lacks, parameter=symptom.names[0], forms=forms)


def _where(forms: Sequence[Row], test: Callable[[Row], bool]) -> int:
    """The releases whose nearest definition passes the test."""
    return sum(bit for bit in bits(union(forms)) if test(within(forms, bit)[0]))


def _names(function: Row, parameter: str) -> bool:
    return parameter in function.detail.replace("=", "").split()


def _question(kind: str, parameter: str) -> tuple[Callable[[Row], bool], bool]:
    """What to ask of the function that was called, and whether a yes means that the call fails."""
    if kind == "keyword":
        return lambda row: _names(row, parameter) or _names(row, "**"), False
    if kind == "required":
        return lambda row: parameter in row.detail.split(), True
    return lambda row: len(row.detail.partition("*")[0].split()) >= int(parameter), False
