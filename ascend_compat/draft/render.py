"""The text of a shim and of its test."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from ascend_compat.check import Finding
from ascend_compat.declare.target import Target
from ascend_compat.draft import code, definitions
from ascend_compat.draft.actions import is_move
from ascend_compat.draft.changes import Change
from ascend_compat.draft.code import Call, call

_ERRORS = {
    "module-missing": "No module named|cannot import name|has no attribute",
    "name-missing": "cannot import name|has no attribute",
    "abstract-method": "abstract",
    "patch-target": "has no attribute",
    "attribute-missing": "has no attribute",
    "init-attribute": "has no attribute",
}


def declaration(change: Change, actions: Sequence[Call], plugin: str | None) -> Call:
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
    )


def is_draft(shim: Call) -> bool:
    return "todo" in code.names_called(shim)


def has_whole_proof(change: Change, shim: Call) -> bool:
    """Only for a move does source tell how to run it, and what to expect."""
    return not is_draft(shim) and all(map(is_move, change.findings))


def shim_text(change: Change, shim: Call, old: Path, new: Path) -> str:
    imports = f"from ascend_compat import {', '.join(sorted(code.names_called(shim) - {'todo'}))}"
    parts = [code.docstring(_summary(change.findings[0])), imports]
    if is_draft(shim):
        parts[-1] += "\nfrom ascend_compat.draft import todo"
        parts.append(code.comment(_notes(change.findings, old, new)))
    return "\n\n".join([*parts, code.source(shim, "SHIM = ")]) + "\n"


def _summary(finding: Finding) -> str:
    if finding.now and finding.kind in ("module-missing", "name-missing"):
        moved = (
            f"{finding.symbol} moved to {finding.now.removesuffix('.' + Target.parse(finding.target).path)}."
        )
        return moved if len(moved) <= code.WIDTH - 6 else f"{finding.symbol} moved."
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


def proof_text(change: Change, id: str, shim: Call, plugin: str, vllm: str) -> str:
    finding = change.findings[0]
    error = _ERRORS.get(finding.kind) or finding.member or "AssertionError"
    decorator = code.source(call("proves", id, plugin=plugin, vllm=vllm, fails_with=error), "@")
    if not has_whole_proof(change, shim):
        name = "keeps_its_meaning"
        notes = ["Do as the plugin does here, and assert on the outcome:", f"{finding.file}:{finding.line}"]
        body = [
            *code.comment(notes).split("\n"),
            'raise NotImplementedError("this test is an unfinished draft")',
        ]
    else:
        name = "is_served_from_its_new_home"
        body = ["from importlib import import_module", "", *_same_objects(change.findings)]
    lines = "\n".join(f"    {line}".rstrip() for line in body)
    return f"from tests.real.harness import proves\n\n\n{decorator}\ndef test_it_{name}():\n{lines}\n"


def _same_objects(findings: Sequence[Finding]) -> Iterator[str]:
    checks: dict[tuple[str, str], dict[str, str]] = {}
    for finding in findings:
        module = Target.parse(finding.target).module
        for move in finding.moves:
            home, name = Target.parse(str(move.to))
            checks.setdefault((module, home), {})[move.name] = name
        if not finding.moves and finding.now:
            checks.setdefault((module, finding.now), {})
    for (module, home), names in checks.items():
        yield code.source(call("import_module", module), "old = ")
        yield code.source(call("import_module", home), "new = ")
        yield from (f"assert old.{name} is new.{now}" for name, now in names.items())
        if not names:
            yield 'assert all(getattr(old, n) is getattr(new, n) for n in dir(new) if not n.startswith("_"))'
