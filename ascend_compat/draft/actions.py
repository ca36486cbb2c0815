"""The actions that a change's findings call for. Whatever needs judgement is a `todo`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ascend_compat.check import Finding, Move
from ascend_compat.declare.target import Target
from ascend_compat.draft import definitions
from ascend_compat.draft.code import Call, call

_IMPORTS = ("module-missing", "name-missing")
_SAME = "Its code changed. Does it still mean the same?"


def actions(findings: Sequence[Finding], old: Path, new: Path) -> list[Call]:
    moved = [finding for finding in findings if is_import(finding)]
    adapted = [finding for finding in findings if _is_signature(finding)]
    made = [*_relocations(moved, old, new), *_adapters(adapted)]
    made += [_repair(finding, new) for finding in findings if finding not in moved + adapted]
    return [action for place, action in enumerate(made) if action not in made[:place]]


def is_import(finding: Finding) -> bool:
    return finding.kind in _IMPORTS or (finding.kind == "attribute-missing" and ":" not in finding.target)


def _todo(question: str, guess: object = None) -> Call:
    return call("todo", question, guess=guess)


def _relocations(findings: Sequence[Finding], old: Path, new: Path) -> Iterator[Call]:
    for module in dict.fromkeys(Target.parse(finding.target).module for finding in findings):
        here = [finding for finding in findings if Target.parse(finding.target).module == module]
        moves = list(dict.fromkeys(move for finding in here for move in finding.moves))
        whole = [finding for finding in here if finding.kind == "module-missing"]
        if whole and not moves:
            home = whole[0].now
            same = home and definitions.same_module(old, module, new, home)
            yield call(
                "Moved", module, to=home if same else _todo(_SAME if home else "Where did it go?", home)
            )
        elif whole:
            kept = [move for move in moves if _keeps_name(move)]
            moves = [move for move in moves if move not in kept]
            homes = list(dict.fromkeys(Target.parse(str(move.to)).module for move in kept))
            to = homes[0] if len(homes) == 1 else homes
            yield call(
                "Moved", module, to=to if all(_same(module, m, old) for m in kept) else _todo(_SAME, to)
            )
        yield from (_name(module, move, old) for move in moves)


def _keeps_name(move: Move) -> bool:
    return move.to is not None and Target.parse(move.to).path == move.name


def _same(module: str, move: Move, old: Path) -> bool:
    """Unchanged code, or a name that the module only passed on from the place where it still is."""
    passed_on = not definitions.definition(old, f"{module}:{move.name}") and definitions.definition(
        old, str(move.to)
    )
    return move.unchanged or bool(passed_on)


def _name(module: str, move: Move, old: Path) -> Call:
    target = f"{module}:{move.name}"
    if move.to is None:
        return call("Supply", target, _todo("It is gone. Supply what it did, or use Refuse."))
    if not _keeps_name(move):
        return call("Moved", target, to=_todo("Is this the same thing under a new name?", move.to))
    home = Target.parse(move.to).module
    return call("Moved", target, to=home if _same(module, move, old) else _todo(_SAME, home))


def _is_signature(finding: Finding) -> bool:
    kinds = ("call-signature", "override-signature", "patch-target")
    return finding.kind in kinds and bool(finding.member and finding.new_signature)


def _adapters(findings: Sequence[Finding]) -> Iterator[Call]:
    fields: dict[str, dict[str, Any]] = {}
    for finding in findings:
        target = finding.replacement or finding.target
        if Target.parse(target).dotted.rpartition(".")[2].lstrip("_")[:1].isupper():  # a class
            target += ".__init__"
        keywords = fields.setdefault(target, {})
        if "position" in finding.message or "lands on" in finding.message:
            keywords["order"] = _order(finding)
        if not re.search("has moved|by position where", finding.message):
            field, value = _adaptation(finding)
            keywords.setdefault(field, {})[finding.member] = value
    return (call("Adapt", target, **keywords) for target, keywords in fields.items())


def _order(finding: Finding) -> object:
    """The positional parameters that the caller believes in. vLLM is the caller of a replacement."""
    names = definitions.positional(
        (finding.new_signature if finding.replacement else finding.old_signature) or ""
    )
    if names and not re.search("lands on|by position where", finding.message):
        return names  # the surplus one is in `drop`, where the decision is
    return _todo("Are these the caller's positional arguments?", names or None)


def _adaptation(finding: Finding) -> tuple[str, object]:
    name = str(finding.member)
    in_new = bool(re.search(rf"[( *]{re.escape(name)}[:=,)]", finding.new_signature or ""))
    if in_new != bool(finding.replacement):
        return "default", _todo("Which value keeps the old behaviour?")
    if finding.now and not finding.replacement:
        return "rename", _todo("Same meaning? A renamed flag may be inverted.", finding.now)
    # Any other value is refused, so the default is safe even where the plugin needs more.
    off = definitions.default(
        (finding.new_signature if finding.replacement else finding.old_signature) or "", name
    )
    return "drop", off.value if off else _todo("Which value means that the feature is off?")


def _repair(finding: Finding, new: Path) -> Call:
    member = finding.member
    if finding.kind == "return-shape":
        return call("Adapt", finding.replacement or finding.target, result=_todo("Convert the result."))
    called_by_name = (
        finding.kind == "behaviour" and finding.replacement and member and not finding.old_signature
    )
    if finding.kind == "abstract-method" or called_by_name:
        return call("Supply", f"{finding.replacement}.{member}", _todo("Implement it, or use Refuse."))
    if finding.kind == "init-attribute":
        start = definitions.initial_value(new, finding.target, str(member))
        value = start.value if start else _todo("Which value turns the feature off?")
        return call("Supply", f"{finding.replacement}.{member}", value)
    if finding.kind == "attribute-missing" and finding.now:
        guess = finding.now.rpartition(".")[2]
        return call("Renamed", f"{finding.target}.{member}", to=_todo("Does this mean the same?", guess))
    if finding.kind == "attribute-missing":
        return call("Supply", f"{finding.target}.{member}", _todo("Supply what it did, or use Refuse."))
    return _todo("Which actions keep the plugin's meaning?")
