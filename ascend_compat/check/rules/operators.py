"""An operator that vLLM registers with torch is gone, or takes other arguments."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.compare.upgrade import Upgrade
from ascend_compat.check.conventions import OPERATORS
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Function
from ascend_compat.check.infer.program import Program
from ascend_compat.check.infer.values import External, single
from ascend_compat.check.rules.calls import problems
from ascend_compat.check.syntax import nodes
from ascend_compat.check.usage.uses import Call
from ascend_compat.sources.homes import closest


def find(upgrade: Upgrade) -> Iterator[Finding]:
    for use, before in upgrade.uses(Call):
        if not (upgrade.old and isinstance(use.callee, External)):
            continue
        name = use.callee.name.removeprefix(OPERATORS)
        was, now = (_registered(side.program, name) for side in (upgrade.old, upgrade.new))
        if was and now:
            known = {each.name for each in problems(before, was.signature, None)} if before else set()
            faults = [
                (each.name, each.text, each.now)
                for each in problems(use, now.signature, was.signature if before else None)
                if each.name not in known
            ]
        elif was:
            alike = upgrade.new.program.search.words_with(name)
            faults = [(name, "is no longer registered", closest(name, set(alike) - {name}))]
        else:
            continue
        for member, text, guess in faults:
            message = f"The operator `{use.callee.name}` {text}."
            yield upgrade.finding("behaviour", use.place, was.target, member, message, now=guess)


def _registered(program: Program, name: str) -> Function | None:
    for module in filter(None, map(program.module, program.search.matching(name, 'op_name="', '"'))):
        for node in nodes.descend(module.body):
            if type(node) is nodes.Call and node.named.get("op_name") == nodes.Constant(name):
                function = single(program.value(node.named.get("op_func", nodes.OPAQUE), module))
                return function if isinstance(function, Function) else None
    return None
