"""The test of a drafted shim: code that goes through the plugin, and fails without the shim."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ascend_compat.check import Finding
from ascend_compat.declare.target import Target
from ascend_compat.draft import code
from ascend_compat.draft.actions import is_move
from ascend_compat.draft.adapters import place_of
from ascend_compat.draft.code import Call, Name, call

_MISSING = "No module named|cannot import name|has no attribute"


class Proof(NamedTuple):
    """Either the body of a test, or a scenario that passes only with the shim."""

    title: str
    fails_with: str
    lines: Sequence[str] = ()
    scenario: str | None = None
    caller: str | None = None
    """The plugin's code that the body stands for, if it cannot run that code itself."""


def of_a_move(findings: Sequence[Finding]) -> Proof | None:
    """Only for a move does source alone tell how to run it, and what to expect."""
    if not all(map(is_move, findings)):
        return None
    importing = _modules_that_fail(findings)
    lines = [*_imports(importing), *_same_objects(findings)]
    caller = None if importing else findings[0].site
    return Proof("is_served_from_its_new_home", _MISSING, lines, caller=caller)


def to_try(findings: Sequence[Finding], actions: Sequence[Call]) -> Iterator[Proof]:
    """Yield the tests that may prove a shim. Only a run of each can tell."""
    omitted = [str(each.args[0]) for each in actions if each.name == "Omit"]
    for module in omitted or _modules_that_fail(findings):
        yield Proof("lets_the_plugin_be_imported", "", [*_imports([module]), "assert module.__name__"])
    for finding in findings:
        if finding.crossing and finding.replacement:
            yield Proof("takes_what_vllm_passes", "", list(_entering(finding, actions)))


def _modules_that_fail(findings: Sequence[Finding]) -> list[str]:
    """Return the plugin's modules whose import meets one of the breaks."""
    raising = (each for each in findings if each.kind != "patch-target")
    return list(dict.fromkeys(each.site for each in raising if ":" not in each.site))


def _imports(modules: Sequence[str]) -> Iterator[str]:
    yield from ("from importlib import import_module", "")
    yield from (code.source(call("import_module", module), "module = ") for module in modules)


def _same_objects(findings: Sequence[Finding]) -> Iterator[str]:
    for module in dict.fromkeys(Target.parse(each.target).module for each in findings):
        here = [each for each in findings if Target.parse(each.target).module == module]
        names = dict.fromkeys(move.name for each in here for move in each.moves)
        yield code.source(call("import_module", module), "old = ")
        yield from (f"assert old.{name} is not None" for name in names)
        for move in dict.fromkeys(move for each in here for move in each.moves if move.to and move.unchanged):
            home, name = Target.parse(str(move.to))
            yield f'assert old.{move.name} is import_module("{home}").{name}'
        if not names:
            yield f'assert set(dir(import_module("{here[0].now}"))) <= set(dir(old))'


def _entering(finding: Finding, actions: Sequence[Call]) -> Iterator[str]:
    """Call the plugin's function as vLLM does, with each argument's name for its value."""
    assert finding.crossing
    (target, patch), (_, arguments, meant, actual) = place_of(finding), finding.crossing
    fields = [dict(each.keywords) for each in actions if each.name == "Adapt" and each.args == (target,)]
    drop, rename, convert = (
        {name: value for each in fields for name, value in dict(each.get(field, {})).items()}  # type: ignore[call-overload]
        for field in ("drop", "rename", "convert")
    )
    values = {name: name for name in finding.crossing.sent}
    values |= {name: off for name, off in drop.items() if not isinstance(off, Name)}
    by_position = meant.positional[: arguments.positional]
    passed = [values[name] for name in by_position]
    keywords = tuple((name, values[name]) for name in finding.crossing.sent if name not in by_position)
    expected = {rename.get(name, name): name not in convert and name for name in finding.crossing.sent}
    yield from ("from ascend_compat.draft.inside import arguments_received", "")
    function = call("arguments_received", target, after=patch)
    yield code.source(function, "call = ")
    yield from code.source(Call("call", tuple(passed), keywords), "received = ").split("\n")
    for name, value in expected.items():
        if name in actual.named:
            yield f'assert received["{name}"] {"==" if value else "is"} {code.source(value)}'


def pattern_of(error: str) -> str:
    """Return a pattern for an error's message, up to the first part that another machine may change."""
    message = re.sub(r"^[\w.]+(Error|Exception): ", "", error.strip())
    start = re.split(r"\n| \(?/|0x|\b\d", message)[0][:70].strip()
    return re.sub(r"[^\w '=:,-]", ".", start) or "."


def test_text(id: str, findings: Sequence[Finding], proof: Proof | None, specs: tuple[str, str]) -> str:
    plugin, vllm = specs
    proof = proof or _unfinished(findings[0])
    pair = {"plugin": plugin, "vllm": vllm, "fails_with": proof.fails_with}
    if proof.scenario:
        test = code.source(call("feature_proves", id, proof.scenario, **pair), f"test_{proof.title} = ")
        return f"from tests.real.harness import feature_proves\n\n{test}\n"
    decorator = code.source(call("proves", id, **pair, caller=proof.caller), "@")
    lines = "\n".join(f"    {line}".rstrip() for each in proof.lines for line in each.split("\n"))
    return f"from tests.real.harness import proves\n\n\n{decorator}\ndef test_it_{proof.title}():\n{lines}\n"


def _unfinished(finding: Finding) -> Proof:
    notes = ["Do as the plugin does here, and assert on the outcome:", f"{finding.file}:{finding.line}"]
    lines = [code.comment(notes), 'raise NotImplementedError("this test is an unfinished draft")']
    return Proof("keeps_its_meaning", finding.member or _MISSING, lines)
