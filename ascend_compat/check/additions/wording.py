"""The sentences and the table that explain the verdicts on additions. No code reads them."""

from __future__ import annotations

from collections.abc import Iterable

from ascend_compat.check.addition import Addition, Verdict
from ascend_compat.declare.subjects import Described
from ascend_compat.declare.target import Target
from ascend_compat.markdown import table, with_code_spans

_ORDER = [Verdict.IGNORED, Verdict.REFUSED, Verdict.CARRIED, Verdict.OTHER_HARDWARE, Verdict.HANDLED]


def by_verdict(additions: Iterable[Addition]) -> list[Addition]:
    """Return them with those first that need a maintainer's attention."""
    return sorted(additions, key=lambda addition: _ORDER.index(addition.verdict))


def counts(additions: Iterable[Addition]) -> str:
    verdicts = [addition.verdict for addition in additions]
    return ", ".join(f"{verdicts.count(each)} {each.value}" for each in _ORDER if each in verdicts)


def reason(addition: Addition) -> str:
    """Return the evidence for the verdict, in a sentence or two."""
    if addition.verdict is Verdict.CARRIED:
        return f"The shim `{addition.shim}` carries it to the plugin."
    if addition.verdict is Verdict.REFUSED:
        return f"The shim `{addition.shim}` refuses it{_condition(addition)}."
    if addition.verdict is Verdict.IGNORED and isinstance(addition.subject, Described):
        return (
            f"{why_ignored(addition)} It needs a shim, since the engine never sees it and cannot refuse it."
        )
    if addition.verdict is Verdict.IGNORED:
        return f"{why_ignored(addition)} A launch refuses it{_condition(addition)}."
    if addition.verdict is Verdict.OTHER_HARDWARE:
        return "It is for other hardware." + "".join(
            f" {_code(each)} reads it." for each in addition.readers[:1]
        )
    if not addition.readers:
        return "No code that the plugin replaces reads it."
    return f"{_code(addition.readers[0])} {'serves' if addition.kind == 'route' else 'reads'} it."


def as_table(additions: Iterable[Addition]) -> list[str]:
    rows = [[f"`{each.name}`", each.kind, each.verdict.value, reason(each)] for each in by_verdict(additions)]
    return table([["Name", "Kind", "Verdict", "Why"], *([*map(with_code_spans, row)] for row in rows)])


def _code(target: str) -> str:
    module, path = Target.parse(target)
    return f"`{path or module}`"


def why_ignored(addition: Addition) -> str:
    """Return a sentence that says which code reads the addition, and what runs with the plugin instead."""
    loss = min(addition.losses, key=lambda loss: loss.feature is not None)
    reader = _code(loss.reader)
    if loss.replacement is None:
        return f"{reader} reads it, but does not act on it on an NPU."
    if addition.kind == "route":
        method = addition.symbol.rpartition(".")[2]
        return f"{reader} calls the worker's `{method}`, which {_code(loss.replacement)} lacks."
    return f"{reader} reads it, but the plugin runs {_code(loss.replacement)} instead."


def _condition(addition: Addition) -> str:
    if addition.unless:
        return f" unless `{addition.unless}` is in use"
    return f" with {' or '.join(f'`{each}`' for each in addition.features)}" if addition.features else ""
