"""The `Adapt` actions for calls that no longer bind."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ascend_compat.check import Finding
from ascend_compat.declare.target import Target
from ascend_compat.draft import definitions
from ascend_compat.draft.code import Call, call, todo
from ascend_compat.draft.definitions import Parameter, parameters


def is_signature(finding: Finding) -> bool:
    kinds = ("call-signature", "override-signature", "patch-target")
    return finding.kind in kinds and bool(finding.member and finding.new_signature)


def adapters(findings: Sequence[Finding], plugin: Path) -> Iterator[Call]:
    fields: dict[tuple[str, str | None], dict[str, Any]] = {}
    for finding in findings:
        keywords = fields.setdefault(_place(finding), {})
        sent, taken = _sides(finding, plugin)
        if finding.by_position:
            keywords["order"] = _order(finding, sent)
        if finding.by_position != "moved":
            field, name, value = _adaptation(finding, sent, taken)
            keywords.setdefault(field, {})[name] = value
    for (target, patch), keywords in fields.items():
        yield call("Adapt", target, **keywords, once_imported=patch)


def _place(finding: Finding) -> tuple[str, str | None]:
    """A function that its own module patches in reaches vLLM before any shim, so it is adapted there."""
    target, site = finding.replacement or finding.target, Target.parse(finding.site)
    if Target.parse(target).dotted.rpartition(".")[2].lstrip("_")[:1].isupper():  # a class
        return f"{target}.__init__", None
    home, path = Target.parse(target)
    if finding.kind == "patch-target" and home == site.module and "." not in path and not site.path:
        return finding.target, site.module
    return target, None


def _sides(finding: Finding, plugin: Path) -> tuple[dict[str, Parameter], dict[str, Parameter]]:
    """The parameters that the caller believes in, and those that the callee has."""
    old, new = parameters(finding.old_signature), parameters(finding.new_signature)
    if finding.replacement:
        return new, old
    # The old vLLM may lack one too, in a branch for a later commit. The plugin's wrapper then shows it.
    wrapper, name = parameters(definitions.signature(plugin, finding.site)), str(finding.member)
    if name in wrapper and name not in old | new:
        old[name] = wrapper[name]._replace(place=None)
    return old, new


def _order(finding: Finding, sent: dict[str, Parameter]) -> object:
    names = [name for name, each in sent.items() if each.place is not None]
    if names and finding.by_position == "surplus":
        return names  # the surplus one is in `drop`, where the decision is
    return todo("Are these the caller's positional arguments?", names or None)


def _adaptation(
    finding: Finding, sent: dict[str, Parameter], taken: dict[str, Parameter]
) -> tuple[str, str, object]:
    name = str(finding.member)
    renames = [
        (one, other)
        for one in sent.keys() - taken.keys()
        for other in taken.keys() - sent.keys()
        if sent[one].place is not None and sent[one].is_like(taken[other]) and _share_a_word(one, other)
    ]
    if pair := next((pair for pair in renames if name in pair), None):
        return "rename", *pair
    if (name in parameters(finding.new_signature)) != bool(finding.replacement):
        off = taken[name].off if name in taken and not finding.replacement else None
        return "default", name, off.value if off else todo("Which value keeps the old behaviour?")
    if finding.now and not finding.replacement:
        return "rename", name, todo("Same meaning? A renamed flag may be inverted.", finding.now)
    # Any other value is refused, so this one is safe even where the plugin needs more.
    off = sent[name].off if name in sent else None
    return "drop", name, off.value if off else todo("Which value means that the feature is off?")


def _share_a_word(one: str, other: str) -> bool:
    return not set(one.split("_")).isdisjoint(other.split("_"))
