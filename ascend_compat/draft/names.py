"""The actions for modules, and for names at their top, that have moved or gone."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ascend_compat.check import Finding, Move
from ascend_compat.declare.target import Target
from ascend_compat.draft import definitions
from ascend_compat.draft.code import Call, Function, call, todo
from ascend_compat.draft.definitions import FunctionNode
from ascend_compat.draft.expressions import as_function, last_name
from ascend_compat.draft.rewrite import Found, agreed
from ascend_compat.draft.upgrade import Trees

_SAME = "Much of its code changed. Does it still mean the same?"
_TELLING_LINES = 8  # the longest of a definition, by which to search for it


def at_their_homes(findings: Sequence[Finding], trees: Trees) -> list[Finding]:
    """A name that is gone, and that a package took with `import *`, is supplied where it was defined."""
    commits = {each.target: each.commit for each in findings if each.commit}
    moved = []
    for finding in findings:
        module, name = Target.parse(finding.target)
        is_gone = finding.kind == "name-missing" and not finding.now
        if is_gone and module not in trees.old.modules_naming(name):
            home = _defined_at(module, name, trees)
            finding = replace(finding, target=home, commit=commits.get(home))
        moved.append(finding)
    return moved


def relocations(findings: Sequence[Finding], trees: Trees) -> Iterator[Call]:
    for module in dict.fromkeys(Target.parse(finding.target).module for finding in findings):
        here = [finding for finding in findings if Target.parse(finding.target).module == module]
        moves = list(dict.fromkeys(move for finding in here for move in finding.moves))
        whole = [finding for finding in here if finding.kind == "module-missing"]
        if whole and not moves and _only_holds_others(module, findings, trees):
            yield call("Moved", module, to=[])
        elif whole and not moves:
            home = whole[0].now
            same = home and definitions.alike(trees.old.folder, module, trees.new.folder, home)
            yield call(
                "Moved", module, to=home if same else todo(_SAME if home else "Where did it go?", home)
            )
        elif whole:
            kept = [move for move in moves if _keeps_name(move) and _is_the_same(module, move, trees)]
            moves = [move for move in moves if move not in kept]
            homes = list(dict.fromkeys(Target.parse(str(move.to)).module for move in kept))
            yield call("Moved", module, to=homes[0] if len(homes) == 1 else homes)
        yield from (_name(module, move, trees) for move in moves)


def _only_holds_others(module: str, findings: Sequence[Finding], trees: Trees) -> bool:
    """Return whether this is an empty package, which the plugin passes through to reach a module in it."""
    holds_one = any(each.target.startswith(f"{module}.") for each in findings)
    return holds_one and not definitions.members(definitions.parse(trees.old.texts.get(module, "")))


def _keeps_name(move: Move) -> bool:
    return move.to is not None and Target.parse(move.to).path == move.name


def _is_the_same(module: str, move: Move, trees: Trees) -> bool:
    """Code may change a little as it moves: a break in that has its own finding, as it would in place."""
    old, before, after = trees.old.folder, _defined_at(module, move.name, trees), str(move.to)
    return move.unchanged or before == after or definitions.alike(old, before, trees.new.folder, after)


def _defined_at(module: str, name: str, trees: Trees) -> str:
    """Return the old vLLM's definition of a name that the module may only have imported."""
    homes = [module, *trees.old.modules_naming(f"def {name}"), *trees.old.modules_naming(f"class {name}")]
    homes += trees.old.modules_naming(name)[:5]
    targets = (f"{home}:{name}" for home in homes)
    return next(
        (each for each in targets if definitions.definition(trees.old.folder, each)), f"{module}:{name}"
    )


def _name(module: str, move: Move, trees: Trees) -> Call:
    target, before = f"{module}:{move.name}", _defined_at(module, move.name, trees)
    if move.to and _keeps_name(move) and _is_the_same(module, move, trees):
        return call("Moved", target, to=Target.parse(move.to).module)
    if (
        move.to and move.unchanged and not move.name.isupper()
    ):  # a constant's value does not say what it means
        return call("Moved", target, to=move.to)
    if successor := _swapped_for(before, trees) or _with_its_code(before, trees):
        return call("Moved", target, to=successor)
    if function := _call_as_expression(before, trees):
        return call("Supply", target, function)
    if move.to:
        return call("Moved", target, to=todo(_SAME if _keeps_name(move) else "Is this the same?", move.to))
    return call("Supply", target, todo("It is gone. Supply what it did, or use Refuse."))


def _in_place_of(before: str, kind: type[ast.expr], trees: Trees) -> Found | None:
    """Return what vLLM now has wherever it had this name, or a call of it."""
    module, name = Target.parse(before)
    users = (code for code in trees.old.functions_naming(name, near=module) if code.target != before)
    uses = trees.rewrite.uses(users, lambda node: type(node) is kind and last_name(node) == name)
    found = agreed(use.found for use in uses)
    return found if found and last_name(found.value) != name else None


def _swapped_for(before: str, trees: Trees) -> str | None:
    """Return the function or constant that vLLM now uses wherever it used this one."""
    old, new = trees.old.folder, trees.new.folder
    found = _in_place_of(before, ast.Name, trees)
    if not (found and isinstance(found.value, ast.Name)):
        return None
    homes = (f"{module}:{found.value.id}" for module in trees.new.modules_naming(found.value.id))
    after = next((each for each in homes if definitions.definition(new, each)), None)
    if not after or definitions.definition(old, after):  # what was there all along is something else
        return None
    was, now = definitions.definition(old, before), definitions.definition(new, after)
    if isinstance(was, FunctionNode) and isinstance(now, FunctionNode):
        return after if ast.dump(was.args) == ast.dump(now.args) else None
    return after if isinstance(was, (ast.Assign, ast.AnnAssign)) and type(was) is type(now) else None


def _with_its_code(before: str, trees: Trees) -> str | None:
    """Return the new function or class that has most of this one's code, whatever its name."""
    old, new, was = trees.old.folder, trees.new.folder, definitions.definition(trees.old.folder, before)
    lines = sorted(definitions.lines(old, before)[1:], key=len)[-_TELLING_LINES:]
    if not isinstance(was, FunctionNode | ast.ClassDef) or len(lines) < 2:
        return None
    changed = {
        module: text for module, text in trees.new.texts.items() if text != trees.old.texts.get(module)
    }
    candidates = [
        f"{module}:{name}"
        for module, text in changed.items()
        if 2 * sum(line in text for line in lines) >= len(lines)
        for name, node in definitions.members(definitions.parse(text)).items()
        if type(node) is type(was) and not definitions.definition(old, f"{module}:{name}")
    ]
    best = max(candidates, key=lambda each: definitions.share_of_lines(old, before, new, each), default=None)
    return best if best and definitions.alike(old, before, new, best) else None


def _call_as_expression(before: str, trees: Trees) -> Function | None:
    """For a function without parameters, return the expression that its calls, or else its body, were."""
    code = trees.old.function(before)
    if not code or code.parameters or code.node.decorator_list:
        return None
    found = _in_place_of(before, ast.Call, trees)
    match definitions.statements(code.node):
        case [ast.Return(value=value)] if value and not found:
            found = Found(value, code.module)
    return as_function(code.name, found, trees.new, ())
