"""One run of the checker: read both sides, apply the rules, and match the findings with shims."""

from __future__ import annotations

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from ascend_compat.check import shim_code
from ascend_compat.check.additions import verdicts
from ascend_compat.check.compare.branches import switched
from ascend_compat.check.compare.coverage import Coverage, declared_homes
from ascend_compat.check.compare.gates import Gates, with_shims, without_shims
from ascend_compat.check.compare.history import History
from ascend_compat.check.compare.moves import Moves
from ascend_compat.check.compare.upgrade import Upgrade
from ascend_compat.check.finding import Finding, Report
from ascend_compat.check.infer.program import Program
from ascend_compat.check.rules import RULES
from ascend_compat.check.syntax.search import Search
from ascend_compat.check.syntax.store import Store
from ascend_compat.check.syntax.tree import Tree
from ascend_compat.check.tracing import behind, trace
from ascend_compat.check.usage.usage import Usage
from ascend_compat.declare.target import Target
from ascend_compat.errors import CompatError
from ascend_compat.logs.symptoms import Symptom
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.loading import Entry
from ascend_compat.sources import Source, cache_dir
from ascend_compat.support.assessment import GATES_SHIM, Assessment, assess, skipped
from ascend_compat.switches import BUILT_IN, shims_folder


def run(
    plugin: Source,
    old: Source | None,
    new: Source,
    shims: bool = True,
    symptom: Symptom | None = None,
    with_additions: bool = True,
) -> Report:
    """What works on `old` and fails on `new`; without `old`, what is broken on `new`.

    Given the `symptom` of an error that was raised, only what lies behind that.
    """
    if plugin.package_dir.name == new.package_dir.name:
        raise CompatError(f"--plugin must be a package built on vLLM, and {plugin.label} is vLLM itself.")
    store = Store(cache_dir() / "check")
    own = Search(Tree(plugin.package_dir, store))
    searches = {each.package_dir: _search(each, store) for each in (new, old) if each}

    def beside(vllm: Source, gates: Gates) -> Program:
        return Program(own, searches[vllm.package_dir], vllm.version, gates)

    pair = _assess(plugin, new, shims)
    with _no_collection():
        was = None
        if old:
            earlier = _assess(plugin, old, shims)
            was = beside(old, with_shims(earlier, old) if earlier else without_shims(old))
            was.relocate = Moves(None, was, declared_homes(earlier.shims if earlier else ())).relocate
        plain = without_shims(new)
        gates, applied = (with_shims(pair, new), pair.shims) if pair else (plain, ())
        after, moves = _new_side(was, beside(new, gates), applied)
        before = Usage(was, after) if was else None
        findings = _findings(Upgrade(before, after, moves), applied)
        moved = bool(old and old.package_dir != new.package_dir)
        additions = verdicts.find(was, after, applied) if was and moved and with_additions else ()
        if symptom:
            findings = behind(symptom, findings) or list(trace(Upgrade(before, after, moves), symptom))
        elif gates.differ_from(plain) and not (old and old.package_dir == new.package_dir):
            unshimmed = _new_side(was, beside(new, plain), ())
            findings += _removed_by(gates, _findings(Upgrade(before, *unshimmed), ()), findings)
        if not symptom:
            findings += shim_code.find(applied, after)
        for search in (own, *reversed(searches.values())):  # the new vLLM last, for the next commit
            search.tree.cache.save()
    if old and (old.git or new.git):
        findings = list(map(History(old, new).explain, findings))
    trees = [(plugin, own.tree), *((each, searches[each.package_dir].tree) for each in (new, old) if each)]
    unreadable = {
        (f"{file} in {source.label}", why) for source, tree in trees for file, why in tree.unreadable.items()
    }
    return Report(
        plugin.label,
        old.label if old else None,
        new.label,
        _ordered(findings),
        tuple(sorted(unreadable)),
        tuple(_notes(pair)) if pair and shims else (),
        additions,
        switched(before, after) if before else (),
    )


def _notes(pair: Assessment) -> Iterator[str]:
    if pair.broken:
        yield f"Known not to work, whatever the findings: {', '.join(pair.broken)}"
    if pair.status == "unsupported":
        yield f"This pair is unsupported: {pair.reason}"


def _search(vllm: Source, store: Store) -> Search:
    """Only code that may have been edited needs parsing whole, to find its syntax errors."""
    unedited = vllm.root.is_relative_to(cache_dir()) or identify(vllm.package_dir).exact
    return Search(Tree(vllm.package_dir, store, lazily=unedited))


def _assess(plugin: Source, vllm: Source, ours: bool) -> Assessment | None:
    """Return None if no shim can apply. They are all for vllm-ascend."""
    if plugin.package_dir.name != "vllm_ascend" or not (ours or shims_folder()):
        return None
    skip = skipped() & {BUILT_IN} if ours else {BUILT_IN}
    return assess(identify(vllm.package_dir), identify(plugin.package_dir), skip=skip)


@contextmanager
def _no_collection() -> Iterator[None]:
    """The analysis makes millions of small objects and frees none, so looking for cycles only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _new_side(old: Program | None, new: Program, shims: Sequence[Entry]) -> tuple[Usage, Moves]:
    moves = Moves(old, new, declared_homes(shims))
    new.relocate = moves.relocate
    return Usage(new), moves


def _findings(upgrade: Upgrade, shims: Sequence[Entry]) -> list[Finding]:
    first: dict[object, Finding] = {}
    for finding in sorted((f for rule in RULES for f in rule(upgrade)), key=lambda f: (not f.fatal, f.line)):
        first.setdefault(finding.identity, finding)
    coverage = Coverage(shims, upgrade.moves)
    numbers = {entry.id: entry.shim.upstream_pr for entry in shims}
    covered = ((finding, coverage.shim_for(finding)) for finding in first.values())
    return [replace(finding, shim=shim, upstream_pr=numbers.get(shim or "")) for finding, shim in covered]


def _removed_by(gates: Gates, plain: Iterable[Finding], remaining: Iterable[Finding]) -> list[Finding]:
    """The breaks on branches that the shims' gates close."""
    still = {finding.identity for finding in remaining}
    removed = [finding for finding in plain if finding.identity not in still]
    return [replace(f, shim=gates.shim_for(Target.parse(f.site).module) or GATES_SHIM) for f in removed]


def _ordered(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    fatal = {(finding.cause, bool(finding.shim)) for finding in findings if finding.fatal}

    def rank(each: Finding) -> tuple[object, ...]:
        cause = bool(each.shim), (each.cause, bool(each.shim)) not in fatal, each.cause
        return *cause, not each.fatal, each.file, each.line, each.member or "", each.message

    return tuple(sorted(findings, key=rank))
