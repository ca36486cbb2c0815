"""The last resort of `new --prove`: the plugin starts, and refuses what has lost its part of vLLM."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from ascend_compat.check import Finding
from ascend_compat.declare.subjects import Model, Option, Subject, Uses
from ascend_compat.declare.target import Target
from ascend_compat.draft import definitions
from ascend_compat.draft.code import Call, call, is_unfinished
from ascend_compat.draft.rewrite import Package
from ascend_compat.draft.upgrade import Upgrade
from ascend_compat.matrix.breaks import breaks_of, models_by_module
from ascend_compat.resolve.features import BASIC


def with_refusals(actions: Sequence[Call], findings: Sequence[Finding], old: Package) -> list[Call]:
    """Keep the finished actions. What the others leave missing exists, and raises when it is used."""
    missing = {target for finding in findings for target in _missing(finding)}
    kept = []
    for action in actions:
        if not is_unfinished(action):
            kept.append(action)
        elif (target := str(action.args[0])) in missing and _raises_when_used(target, old):
            kept.append(
                call("Refuse", target, f"What the plugin does with vLLM's {Target.parse(target).path}")
            )
        elif target in missing and ":" not in target:
            kept.append(call("Moved", target, to=[]))
    return kept


def _missing(finding: Finding) -> Iterator[str]:
    module = Target.parse(finding.target).module
    yield from (f"{module}:{move.name}" for move in finding.moves)
    if finding.kind == "module-missing":
        yield module
    elif finding.kind == "attribute-missing" and finding.fatal:
        yield f"{finding.target}.{finding.member}"


def _raises_when_used(target: str, old: Package) -> bool:
    """A function that stands in for a flag or a number would be taken for a value, without any error."""
    name = Target.parse(target).dotted.rpartition(".")[2]
    value = getattr(definitions.definition(old.folder, target), "value", None)
    if value or ":" not in target:
        return isinstance(value, (ast.Dict, ast.List, ast.Set))
    is_named_like_a_class = name[0].isupper() and not name.isupper()  # only a later vLLM may have it
    return is_named_like_a_class or bool(
        old.modules_naming(f"def {name}") or old.modules_naming(f"class {name}")
    )


def omission(module: str) -> Call:
    return call("Omit", module, f"What the plugin's {module.removeprefix('vllm_ascend.')} does")


def broken(findings: Sequence[Finding], upgrade: Upgrade) -> list[object]:
    """Return what a launch must refuse while these breaks are not bridged."""
    models = models_by_module(upgrade.plugin, upgrade.new)
    subjects = (each.subject for finding in findings for each in breaks_of(finding, models))
    written = [each for each in map(_as_code, subjects) if each not in (None, BASIC)]
    return [each for place, each in enumerate(written) if each not in written[:place]]


def _as_code(subject: Subject | None) -> object:
    if isinstance(subject, Uses):
        return subject.feature
    if isinstance(subject, (Model, Option)):
        return call(type(subject).__name__, *subject.arguments)
    return None
