"""Relates one error to the releases: what changed, whether a shim covers it, and which plugin has the fix."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from packaging.version import Version

from ascend_compat.apply.libraries import is_for_libraries
from ascend_compat.declare.actions import Action, Moved, Refuse, Renamed
from ascend_compat.declare.target import Target
from ascend_compat.doctor.answer import smallest_change
from ascend_compat.doctor.commands import plugin_for
from ascend_compat.doctor.packages import TITLES
from ascend_compat.doctor.question import Question
from ascend_compat.doctor.recipes import Choice, choices, install_pair
from ascend_compat.doctor.record import load_record
from ascend_compat.explain.case import Case
from ascend_compat.explain.change import NameChange, homes, sentences
from ascend_compat.explain.machine import Machine
from ascend_compat.explain.traits import traits
from ascend_compat.logs.errors import Error
from ascend_compat.logs.prevention import shim_for_the_call
from ascend_compat.logs.symptoms import recognise
from ascend_compat.resolve.identify import parse
from ascend_compat.resolve.matrix import Matrix
from ascend_compat.sources.names import load_index
from ascend_compat.support.assessment import GATES_SHIM

UNSET = ("Remove the variable, from your scripts too", "unset VLLM_VERSION")
_SHIMS_ON = "ascend-compat run -- vllm serve MODEL  # or `import ascend_compat` before vllm"
_TURN_ON = ("Turn shims on", _SHIMS_ON)
_WHICH_PAIR = "To learn whether your pair starts with it, give --plugin and --vllm."
_MISLEADING = "a VLLM_VERSION that contradicts the installed code, or a label such as +empty"


@dataclass(frozen=True)
class Diagnosis:
    kind: str  # version, setup, other (not about versions) or unknown
    cause: Sequence[str]
    symbol: str | None = None
    changed_in: str | None = None  # a release of the symbol's package
    now: Sequence[str] = ()
    shim: str | None = None
    fixed_in: str | None = None  # a plugin release
    fixes: Sequence[tuple[str, str]] = ()  # alternatives: what each does, and its shell lines


def diagnose(error: Error, machine: Machine, matrix: Matrix) -> Diagnosis | None:
    """None if the error is not about a name of vLLM or the plugin."""
    if not (symptom := recognise(error)):
        return None
    index = load_index()
    plugin = index.bit("vllm_ascend", machine.plugin.release if machine.plugin else None)
    for trait in traits(index, symptom, plugin or -1):
        case = Case(index, matrix, machine, symptom, trait)
        if change := case.change():
            return _changed(case, change)
        if trait.kind in ("module", "name") and symptom.owner:
            return _should_have_imported(case)
    if entry := shim_for_the_call(machine.pair.shims if machine.pair else (), symptom):
        cause = [
            f"The plugin and vLLM disagree on the argument {', '.join(symptom.names)} of {symptom.owner}.",
            f"The shim {entry.id} covers this.",
        ]
        return Diagnosis("version", cause, symptom.owner, shim=entry.id, fixes=_turning_on(machine))
    return None


def _turning_on(machine: Machine) -> list[tuple[str, str]]:
    return [_TURN_ON] if machine.starts and not machine.shims_were_on else []


def _should_have_imported(case: Case) -> Diagnosis:
    trait, known = case.trait, case.index.releases[case.trait.package]
    if not trait.has:
        cause = (
            f"No release from {known[0]} to {known[-1]} has {trait.symbol}. It is compiled, misspelt, "
            "or from an older release, a commit between releases or a fork."
        )
        answer = Diagnosis("unknown", [cause], trait.symbol)
        pair = case.machine.pair
        if case.misled and case.symptom.raised_in:
            return _about_the_gates(case.machine, replace(answer, kind="version"))
        for entry, _ in case.covers(pair.vllm.release) if pair and pair.vllm.release else ():
            covered = [cause, f"The shim {entry.id} covers this."]
            return replace(
                answer, kind="version", cause=covered, shim=entry.id, fixes=_turning_on(case.machine)
            )
        return answer
    installed = case.machine.installed
    own = installed.vllm if trait.package == "vllm" else installed.plugin and installed.plugin.version
    if own and Version(own) < Version(known[0]):
        first = case.index.names(trait.package, trait.has)[0]
        plugin = (
            first if trait.package != "vllm" else plugin_for(first) or load_record().default_plugin.version
        )
        cause = (
            f"{TITLES[trait.package]} {own} is too old for this. {first} has {trait.symbol}; earlier "
            "ones may."
        )
        return Diagnosis("version", [cause], trait.symbol, fixes=[_install(_native(case, plugin))])
    cause = f"has {trait.symbol}, so the code that ran is another release, or is incomplete."
    anywhere = replace(case, machine=Machine())
    if change := anywhere.change():
        install = case.machine.vllm if trait.package == "vllm" else case.machine.plugin
        answer = _changed(anywhere, change)
        return replace(answer, cause=[*answer.cause, f"But {TITLES[trait.package]} {install} {cause}"])
    return Diagnosis(
        "setup",
        [f"Every release from {known[0]} on {cause}"],
        trait.symbol,
        fixes=[("Run", "ascend-compat doctor")],
    )


def _changed(case: Case, change: NameChange) -> Diagnosis:
    now = homes(case.index, change, case.symptom)
    cause = list(sentences(case.index, change, now))
    answer = Diagnosis("version", cause, case.trait.symbol, case.release(change.at), now)
    if case.trait.package != "vllm":
        cause = [*cause, "No shim covers this: the package that uses it needs another vllm-ascend."]
        return replace(answer, cause=cause, fixes=[_install(_native(case, case.release(change.good)))])
    return _about_the_gates(case.machine, answer) if case.misled else _about_vllm(case, change, answer)


def _about_the_gates(machine: Machine, answer: Diagnosis) -> Diagnosis:
    vllm, variable = machine.vllm, machine.variable
    own = machine.plugin.written_for if machine.plugin else None
    if variable is not None and parse(variable) != parse(own):
        why = f"VLLM_VERSION={variable} contradicts the installed code, and the plugin believes the variable."
    elif vllm and vllm.release and vllm.release != own:
        why = f"{vllm.release} is a patch release, and needs the branches for {own}."
    elif vllm and "+" in vllm.version:
        why = f"This is the native pair, but the plugin's gates do not take {vllm.version} for {own}."
    else:
        why = f"The usual cause is {_MISLEADING}."
    cause = [*answer.cause, f"The plugin is written for vLLM {own}, but took its branch for another.", why]
    fixes = [("Turn shims on, which answers the plugin's gates from the code", _SHIMS_ON)]
    if "VLLM_VERSION" in why:
        fixes.insert(0, UNSET)
    return replace(answer, cause=cause, shim=GATES_SHIM, fixes=fixes)


def _about_vllm(case: Case, change: NameChange, answer: Diagnosis) -> Diagnosis:
    pair, cause, fixes = case.machine.pair, [*answer.cause, *_why_it_was_wanted(case, change)], []
    entry, action = next(case.covers(case.release(change.failing), answer.changed_in), (None, None))
    if entry and isinstance(action, Refuse) and case.trait.kind != "abstract":
        cause.append(f"The shim {entry.id} lets the rest work, and refuses this feature: {action.feature}.")
    else:
        cause.append(f"The shim {entry.id} covers this." if entry else "No shim covers this.")
    now = answer.now or _declared_homes(action)
    if now and not answer.now:
        cause.append(f"The shim serves it from {', '.join(now)}.")
    if pair and pair.status == "unsupported":
        cause.append(f"{pair} is unsupported: {(pair.reason or '').rstrip('.')}.")
    elif entry and case.machine.shims_were_on:
        cause.append(
            "But the log says that shims were on, so it did not reach this code. Please report that."
        )
    elif entry and (case.machine.starts or (action and is_for_libraries(action) and not case.by_plugin)):
        fixes.append(_TURN_ON)
    elif entry:
        cause.append(f"But {pair} is not known to start." if pair else _WHICH_PAIR)

    fixed_in = None
    if change.too_new and case.by_plugin and not case.strayed:
        since = Version(case.release(change.at))
        later = (name for name, row in case.matrix.plugins.items() if Version(str(row.vllm)) >= since)
        fixed_in = min(later, key=Version, default=None)
        first = f"vllm-ascend {fixed_in} is the first release" if fixed_in else "No vllm-ascend is yet"
        cause.append(f"{first} written for a vLLM with this change.")
        if entry and entry.shim.adapted_in not in (None, fixed_in):
            cause.append(f"This part of the plugin was adapted in {entry.shim.adapted_in}.")
    fixes += map(_install, _pairs(case, change, fixed_in))
    return replace(
        answer, cause=cause, now=now, shim=entry.id if entry else None, fixed_in=fixed_in, fixes=fixes
    )


def _why_it_was_wanted(case: Case, change: NameChange) -> Iterator[str]:
    if not case.by_plugin and change.too_new:
        yield "What uses it is written for an earlier vLLM, so a later release of that may do."
    elif not case.by_plugin:
        yield "What uses it is written for a later vLLM, so an earlier release of that may do too."
    elif case.strayed and case.symptom.raised_in and not case.trait.harmful:
        if change.too_new:
            yield "The plugin's own vLLM lacks it too."
        else:
            yield "This part of the plugin was written for a later commit of vLLM main."
    elif not change.too_new and case.by_plugin and not case.machine.plugin:
        yield f"If the plugin is the one for your vLLM, it was misled by {_MISLEADING}."


def _pairs(case: Case, change: NameChange, fixed_in: str | None) -> Iterator[Choice]:
    machine = case.machine
    if case.by_plugin and machine.plugin and not (machine.pair and machine.pair.native):
        yield from choices(machine.vllm, machine.plugin, case.matrix, machine.installed.host)
        return
    if not (case.by_plugin or change.too_new) and machine.installed.plugin:  # a library needs a later vLLM
        later = [name for name in case.index.names("vllm", case.trait.good) if name in case.matrix.vllm]
        if choice := smallest_change(Question(), machine.installed, case.matrix, among=later):
            yield choice
            return
    if fixed_in:
        yield _native(case, plugin_for(machine.vllm.release if machine.vllm else None) or fixed_in)
    good = case.index.names("vllm", case.trait.good)
    nearest = good.index(case.release(change.good))
    plugins = (plugin_for(vllm) for vllm in good[nearest :: -1 if change.too_new else 1])
    if plugin := next(filter(None, plugins), None):
        yield _native(case, plugin)


def _native(case: Case, plugin: str) -> Choice:
    return install_pair(plugin, str(case.matrix.plugins[plugin].vllm), case.machine.installed.host)


def _install(choice: Choice) -> tuple[str, str]:
    row = load_record().plugins.get(choice.plugin)
    return (
        f"Install {choice}{', and turn shims on' if row and row.vllm != choice.vllm else ''}",
        choice.script,
    )


def _declared_homes(action: Action | None) -> list[str]:
    if isinstance(action, Renamed):
        return [f"{Target.parse(action.target).dotted.rpartition('.')[0]}.{action.to}"]
    return [Target.parse(home).dotted for home in action.homes] if isinstance(action, Moved) else []
