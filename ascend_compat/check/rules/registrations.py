"""vLLM now registers a name that the plugin registers too, in a table that refuses a second entry."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Function
from ascend_compat.check.infer.program import Program
from ascend_compat.check.rules.calls import callee_of
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import descend, spelling, text_of
from ascend_compat.check.usage.uses import Call


def find(upgrade: Upgrade) -> Iterator[Finding]:
    for use, before in upgrade.uses(Call):
        values = (*use.node.args, *(each.value for each in use.node.keywords))
        name = next(map(text_of, values), None)
        if not name or "register" not in spelling(use.node) or not (called := callee_of(use)):
            continue
        function = called.definition
        if not isinstance(function, Function) or not _refuses_twice(function):
            continue
        was_taken = before and upgrade.old and _is_taken(upgrade.old.program, function, name)
        if _is_taken(upgrade.new.program, function, name) and not was_taken and not _makes_room(use, name):
            message = f"vLLM registers `{name}` itself, so the plugin's call of `{short(function)}` fails."
            fatal = upgrade.new.on_every_launch(use.place) or upgrade.new.at_registration(use.place)
            yield upgrade.finding("registered-twice", use.place, function.target, name, message, fatal=fatal)


def _refuses_twice(function: Function) -> bool:
    """Return whether it raises if its first argument is in some table."""
    for node in function.all_nodes:
        match node:
            case nodes.If(
                test=nodes.Binary("In", nodes.Name(id=key), _), body=[*_, nodes.Leave(raises=True)]
            ):
                return key in function.signature.named
    return False


def _is_taken(program: Program, function: Function, name: str) -> bool:
    call = rf"""\(\s*(?:\w+=)?["']{re.escape(name)}["']"""
    return bool(program.search.matching(function.name, after=call))


def _makes_room(use: Call, name: str) -> bool:
    """Return whether the plugin's code names the entry elsewhere too, as when it removes vLLM's first."""
    found = descend(use.place.unit.scope.body)
    own = descend([use.node])
    return found.count(nodes.Constant(name)) > own.count(nodes.Constant(name))
