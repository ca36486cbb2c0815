"""The text of a shim."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

import ascend_compat
from ascend_compat.check import Finding
from ascend_compat.declare.target import Target
from ascend_compat.draft import code, definitions
from ascend_compat.draft.changes import Change
from ascend_compat.draft.code import Call, call

_HELPERS = {"anything", "by_name", "converted", "filled", "initialised", "negated", "passed_on"}


def declaration(
    change: Change, actions: Sequence[Call], plugin: str | None, broken: Sequence[object]
) -> Call:
    probes = [
        call(type(each).__name__, *filter(None, [each.target, each.text])) for each in change.span.probes
    ]
    return call(
        "Shim",
        since=change.span.since,
        until=change.span.until,
        plugins_from=plugin,
        adapted_in=change.adapted_in,
        upstream_pr=next((finding.upstream_pr for finding in change.findings if finding.upstream_pr), None),
        when=probes or code.todo("Which Has or Lacks tells that vLLM has this change?"),
        actions=list(actions),
        broken=list(broken) or None,
    )


def shim_text(change: Change, shim: Call, old: Path, new: Path) -> str:
    used, functions = code.names_used(shim), _functions(shim)
    imports = f"from ascend_compat import {', '.join(sorted(used.intersection(ascend_compat.__all__)))}"
    head = [code.docstring(_summary(change.findings[0])), imports]
    if functions:
        head.insert(1, "from typing import Any")
    if code.is_unfinished(shim):
        head[-1] += "\nfrom ascend_compat.draft import todo"
    if used & _HELPERS:
        head.append(f"from ..shared.calls import {', '.join(sorted(used & _HELPERS))}")
    declared = code.source(shim, "SHIM = ")
    if code.is_unfinished(shim):
        declared = f"{code.comment(_notes(change.findings, old, new))}\n{declared}"
    return ("\n\n\n" if functions else "\n\n").join(["\n\n".join(head), *functions, declared]) + "\n"


def _functions(shim: Call) -> list[str]:
    """Return the text of each function that the shim names. Two that differ get different names."""
    texts: dict[str, str] = dict.fromkeys(code.names_used(shim), "")
    for function in (each for each in code.walk(shim) if isinstance(each, code.Function)):
        stem, numbers = function.name, count(2)
        while texts.setdefault(function.name, str(function)) != str(function):
            function.name = f"{stem}_{next(numbers)}"
    return list(filter(None, texts.values()))


def _summary(finding: Finding) -> str:
    if finding.now and finding.kind in ("module-missing", "name-missing"):
        moved = (
            f"{finding.symbol} moved to {finding.now.removesuffix('.' + Target.parse(finding.target).path)}."
        )
        return moved if len(moved) <= code.WIDTH - 6 else f"{finding.symbol} moved."
    if finding.kind == "registered-twice":
        return f"vLLM registers {finding.member} itself. The plugin's takes its place."
    message = finding.message.replace("`", "")
    if len(message) <= code.WIDTH - 6:
        return message
    thing = ".".join(filter(None, [Target.parse(finding.target).path or finding.symbol, finding.member]))
    return f"{thing} changed."


def _notes(findings: Sequence[Finding], old: Path, new: Path) -> Iterator[str]:
    yield "DRAFT. Read the upstream change, answer each todo(...), and delete this comment."
    if findings[0].commit:
        yield f"It came with vLLM commit {findings[0].commit[:12]}."
    yield ""
    for message in dict.fromkeys(finding.message for finding in findings):
        yield message
        yield from (f"  {each.file}:{each.line}" for each in findings if each.message == message)
    for subject, before, after in dict.fromkeys(
        row for each in findings for row in _signatures(each, old, new)
    ):
        if before != after:
            if before and after and before.startswith("class ") and after.startswith("class "):
                before, after = _only_in(before, after), _only_in(after, before)
            yield from ("", subject, f"  old: {before or 'absent'}", f"  new: {after or 'absent'}")


def _only_in(fields: str, others: str) -> str:
    return "; ".join(each for each in fields.split("; ") if each not in others.split("; "))


def _signatures(finding: Finding, old: Path, new: Path) -> Iterator[tuple[str, str | None, str | None]]:
    module = Target.parse(finding.target).module
    places = [(f"{module}:{move.name}", move.to) for move in finding.moves]
    if finding.old_signature and finding.new_signature:
        yield finding.target, finding.old_signature, finding.new_signature
    elif not places and ":" in finding.target:
        member = f"{finding.target}.{finding.member}"
        target = (
            member if any(definitions.definition(tree, member) for tree in (old, new)) else finding.target
        )
        renamed = finding.kind == "attribute-missing" and target == member and finding.now
        places = [(target, f"{finding.target}.{renamed.rpartition('.')[2]}" if renamed else target)]
    for before, after in places:
        subject = before if after in (before, None) else f"{before}, now {after}"
        yield subject, definitions.signature(old, before), after and definitions.signature(new, after)
