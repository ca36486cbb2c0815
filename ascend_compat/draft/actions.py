"""The actions that a change's findings call for. Whatever needs judgement is a `todo`."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ascend_compat.check import Finding, Move
from ascend_compat.declare.target import Target
from ascend_compat.draft import definitions
from ascend_compat.draft.adapters import adapters, is_signature
from ascend_compat.draft.code import Call, Name, call, todo

_IMPORTS = ("module-missing", "name-missing")
_SAME = "Much of its code changed. Does it still mean the same?"
_EMPTY = {"[]": "list", "{}": "dict", "set()": "set", "list()": "list", "dict()": "dict"}


class Trees(NamedTuple):
    plugin: Path
    old: Path
    new: Path


def actions(findings: Sequence[Finding], trees: Trees) -> list[Call]:
    moved = [finding for finding in findings if is_move(finding)]
    adapted = [finding for finding in findings if is_signature(finding)]
    made = [*_relocations(moved, trees), *adapters(adapted, trees.plugin)]
    made += [_repair(finding, trees) for finding in findings if finding not in moved + adapted]
    return [action for place, action in enumerate(made) if action not in made[:place]]


def is_move(finding: Finding) -> bool:
    """Of a module, or of a name that the plugin imports, reads or patches there."""
    return finding.kind in _IMPORTS or bool(finding.moves)


def _relocations(findings: Sequence[Finding], trees: Trees) -> Iterator[Call]:
    for module in dict.fromkeys(Target.parse(finding.target).module for finding in findings):
        here = [finding for finding in findings if Target.parse(finding.target).module == module]
        moves = list(dict.fromkeys(move for finding in here for move in finding.moves))
        whole = [finding for finding in here if finding.kind == "module-missing"]
        if whole and not moves:
            home = whole[0].now
            same = home and definitions.alike(trees.old, module, trees.new, home)
            yield call(
                "Moved", module, to=home if same else todo(_SAME if home else "Where did it go?", home)
            )
        elif whole:
            kept = [move for move in moves if _keeps_name(move)]
            moves = [move for move in moves if move not in kept]
            homes = list(dict.fromkeys(Target.parse(str(move.to)).module for move in kept))
            to = homes[0] if len(homes) == 1 else homes
            sure = all(_same(module, move, trees) for move in kept)
            yield call("Moved", module, to=to if sure else todo(_SAME, to))
        yield from (_name(module, move, trees) for move in moves)


def _same(module: str, move: Move, trees: Trees) -> bool:
    """Code may change a little as it moves: a break in that has its own finding, as it would in place."""
    before, after = f"{module}:{move.name}", str(move.to)
    passed_on = not definitions.definition(trees.old, before) and definitions.definition(trees.old, after)
    return move.unchanged or bool(passed_on) or definitions.alike(trees.old, before, trees.new, after)


def _keeps_name(move: Move) -> bool:
    return move.to is not None and Target.parse(move.to).path == move.name


def _name(module: str, move: Move, trees: Trees) -> Call:
    target = f"{module}:{move.name}"
    if move.to is None:
        return call("Supply", target, todo("It is gone. Supply what it did, or use Refuse."))
    if _keeps_name(move):
        home = Target.parse(move.to).module
        return call("Moved", target, to=home if _same(module, move, trees) else todo(_SAME, home))
    sure = move.unchanged and not move.name.isupper()  # a constant's value does not say what it means
    return call("Moved", target, to=move.to if sure else todo("Is this the same under a new name?", move.to))


def _repair(finding: Finding, trees: Trees) -> Call:
    kind, member, own = finding.kind, finding.member, f"{finding.replacement}.{finding.member}"
    if kind == "return-shape":
        return call("Adapt", finding.replacement or finding.target, result=todo("Convert the result."))
    if kind == "call-signature":  # of a dataclass that cannot be defined
        return call("KeywordOnly", finding.target)
    if kind == "abstract-method" or (
        kind == "behaviour" and finding.replacement and not finding.old_signature
    ):
        return call("Supply", own, todo("Implement it, or use Refuse."))
    if kind == "init-attribute":
        return _attribute(own, definitions.initial_value(trees.new, f"{finding.target}.{member}"))
    if finding.now and (kind == "attribute-missing" or (kind == "behaviour" and finding.replacement)):
        return _renamed(finding, finding.now.rpartition(".")[2], trees)
    if kind == "attribute-missing":
        return call("Supply", f"{finding.target}.{member}", todo("Supply what it did, or use Refuse."))
    return todo("Which actions keep the plugin's meaning?")


def _attribute(target: str, start: ast.expr | None) -> Call:
    if start and (container := _EMPTY.get(ast.unparse(start))):
        return call("Supply", target, build=Name(container), per_instance=True)
    value = start.value if isinstance(start, ast.Constant) else todo("Which value turns the feature off?")
    return call("Supply", target, value)


def _renamed(finding: Finding, guess: str, trees: Trees) -> Call:
    """The plugin reads the old name from vLLM's class or, for an override, vLLM the new from the plugin's."""
    before, after = (f"{finding.target}.{name}" for name in (finding.member, guess))
    target, to = before, guess
    if finding.replacement:
        target, to = f"{finding.replacement.rpartition('.')[0]}.{guess}", str(finding.member)
    sure = definitions.same_member(trees.old, before, trees.new, after)
    return call("Renamed", target, to=to if sure else todo("Does this mean the same?", to))
