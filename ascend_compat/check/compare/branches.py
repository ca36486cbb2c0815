"""The plugin's branches that a version gate, or a test for a name of vLLM's, switches between two vLLMs."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.finding import Branch, Side
from ascend_compat.check.usage.inventory import Inventory
from ascend_compat.check.usage.uses import Decision


def switched(old: Inventory, new: Inventory) -> tuple[Branch, ...]:
    """Return the switched branches in the order of the source. Those inside one of them are not listed."""
    before = {(file, line): decision for file, line, _, decision in _decisions(old)}
    found = []
    for file, line, site, decision in _decisions(new):
        earlier = before.get((file, line), decision)
        if earlier.answer != decision.answer or (decision.answer is None and earlier != decision):
            found.append(Branch(file, line, site, _side(earlier), _side(decision)))
    return tuple(sorted(set(found)))


def _decisions(usage: Inventory) -> Iterator[tuple[str, int, str, Decision]]:
    for unit in usage.units:
        for line, decision in unit.decisions.items():
            yield unit.scope.module.file, line, unit.scope.target, decision


def _side(decision: Decision) -> Side:
    if decision.answer is None:
        return "either"
    if decision.is_branch:
        return "if" if decision.answer else "else"
    return "true" if decision.answer else "false"
