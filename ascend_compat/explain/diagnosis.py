"""Relates one error to the releases: what changed, whether a shim covers it, and which plugin has the fix."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from packaging.version import Version

from ascend_compat.apply.libraries import is_for_libraries
from ascend_compat.declare.actions import Action, Moved, Refuse, Renamed
from ascend_compat.doctor.commands import Choice, choices, install_pair, plugin_for
from ascend_compat.explain import coverage, lookup
from ascend_compat.explain.change import Change, homes, locate, sentences
from ascend_compat.explain.index import Index, load_index
from ascend_compat.explain.log import Error
from ascend_compat.explain.machine import Machine, shims_for
from ascend_compat.explain.symptoms import Symptom, recognise
from ascend_compat.explain.traits import Trait, traits
from ascend_compat.resolve.catalogue import Entry
from ascend_compat.resolve.identify import parse
from ascend_compat.resolve.matrix import Matrix

GATES = "version-gates"  # what the launch calls its correction of `vllm_version_is`
_SHIMS_ON = "ascend-compat run -- vllm serve MODEL  # or `import ascend_compat` before vllm"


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
    plugin = index.bit("vllm_ascend", machine.plugin and machine.plugin.release)
    for trait in traits(index, symptom, plugin or -1):
        case = _Case(index, matrix, machine, symptom, trait)
        if found := case.diagnosis():
            return found
        if trait.kind in ("module", "name"):
            return _unexplained_import(case)
    return None


def _unexplained_import(case: _Case) -> Diagnosis:
    trait, known = case.trait, case.index.releases[case.trait.package]
    if not trait.has:
        cause = (
            f"No release from {known[0]} to {known[-1]} has {trait.symbol}. It is compiled, misspelt, "
            "or from an older release, a commit between releases or a fork."
        )
        return Diagnosis("unknown", [cause], trait.symbol)
    elsewhere = replace(case, machine=Machine()).diagnosis()
    scope = (
        f"{case.machine.vllm if trait.package == 'vllm' else case.machine.plugin} has"
        if elsewhere
        else "Every release has"
    )
    cause = f"{scope} {trait.symbol}, so the code that ran is another copy, or an incomplete one."
    if elsewhere:
        return replace(elsewhere, cause=[*elsewhere.cause, f"But {cause}"])
    return Diagnosis("setup", [cause], trait.symbol, fixes=[("Run", "ascend-compat doctor")])


@dataclass(frozen=True)
class _Case:
    index: Index
    matrix: Matrix
    machine: Machine
    symptom: Symptom
    trait: Trait

    @property
    def by_plugin(self) -> bool:
        """Whether the plugin's code is, or may be, what does not fit."""
        own_class = any(row.package != "vllm" for row in self.trait.classes)
        return self.trait.package == "vllm" and (own_class or self.symptom.raised_in != "other")

    def expected(self) -> int:
        """The vLLM releases that the plugin may be written for."""
        plugin, index = self.machine.plugin, self.index
        if not self.by_plugin:
            return 0
        if plugin and plugin.written_for:
            return index.bit("vllm", plugin.written_for)
        possible = index.names("vllm_ascend", self.trait.plugins) if self.trait.plugins > 0 else []
        return sum({index.bit("vllm", self.matrix.plugins[name].vllm) for name in possible})

    def diagnosis(self) -> Diagnosis | None:
        trait, index = self.trait, self.index
        install = self.machine.vllm if trait.package == "vllm" else self.machine.plugin
        expected = self.expected()
        change = locate(trait, index.bit(trait.package, install and install.release), expected)
        if not change or not trait.plugins:
            return None
        # The plugin does not fit its own vLLM here, so it has a bug or took the branch for another.
        strayed = bool(expected) and not expected & (trait.lacks if trait.harmful else trait.has)
        if strayed and trait.kind not in ("module", "name") and (trait.harmful or not self.gated()):
            return None
        failing, at = (index.names(trait.package, bit)[0] for bit in (change.failing, change.at))
        entry, action = next(self.covering(failing, strayed), (None, None))
        now = homes(index, change, self.symptom) or _declared_homes(action)
        answer = Diagnosis("version", list(sentences(index, change, now)), trait.symbol, at, now)
        if trait.package != "vllm":
            return self.about_the_plugin(answer, change)
        if strayed and self.gated() and self.misled():
            return self.about_the_gates(answer)
        return self.about_vllm(answer, change, entry, action, strayed)

    def covering(self, vllm: str, strayed: bool) -> Iterator[tuple[Entry, Action | None]]:
        if self.trait.package != "vllm":
            return
        shims = shims_for(self.machine, vllm)
        yield from coverage.covering(shims, self.trait, self.symptom)
        if strayed:
            yield from coverage.gating(shims, self.symptom.modules)
        if self.symptom.raised_in in (None, "other"):
            everyone = coverage.covering(shims_for(Machine(), vllm), self.trait, self.symptom)
            yield from ((entry, action) for entry, action in everyone if action and is_for_libraries(action))

    def gated(self) -> bool:
        """Whether a module of the plugin on the way to the error asks which vLLM it has."""
        if self.symptom.raised_in is None:
            return self.trait.kind in ("module", "name") and not self.trait.module.startswith("vllm.utils")
        modules = (module for module in self.symptom.modules if module.startswith("vllm_ascend"))
        return any(lookup.presence(self.index, module, "vllm_version_is") for module in modules)

    def misled(self) -> bool:
        """Whether true answers from the gates would have kept the plugin on its own branches."""
        pair = self.machine.pair
        return pair is None or pair.believes == pair.plugin.written_for

    def about_the_gates(self, answer: Diagnosis) -> Diagnosis:
        vllm, plugin, variable = self.machine.vllm, self.machine.plugin, self.machine.variable
        own = plugin and plugin.written_for
        if variable is not None and parse(variable) != parse(own):
            why = f"VLLM_VERSION={variable} contradicts the installed code, and the plugin believes the variable"
        elif vllm and vllm.release and vllm.release != own:
            why = f"{vllm.release} is a patch release, and needs the branches for {own}"
        elif vllm and "+" in vllm.version:
            why = f"this is the native pair, but the plugin's gates do not take {vllm.version} for {own}"
        else:
            why = (
                "most often a VLLM_VERSION contradicts the installed code, or vLLM has a label such as +empty"
            )
        cause = [
            *answer.cause,
            f"The plugin is written for vLLM {own}, but took another's branch: {why}.",
        ]
        fixes = [("Turn shims on, which answers the plugin's gates from the code", _SHIMS_ON)]
        if "VLLM_VERSION" in why:
            fixes.insert(0, ("Remove the variable, from your scripts too", "unset VLLM_VERSION"))
        return replace(answer, cause=cause, shim=GATES, fixes=fixes)

    def about_the_plugin(self, answer: Diagnosis, change: Change) -> Diagnosis:
        release = self.index.names("vllm_ascend", change.good)[0]
        choice = install_pair(release, str(self.matrix.plugins[release].vllm), self.machine.pip)
        cause = [*answer.cause, "No shim covers this: the package that uses it needs another vllm-ascend."]
        return replace(answer, cause=cause, fixes=[_install(choice)])

    def about_vllm(
        self, answer: Diagnosis, change: Change, entry: Entry | None, action: Action | None, strayed: bool
    ) -> Diagnosis:
        machine, cause, fixes = self.machine, list(answer.cause), []
        if strayed:
            cause.append(
                "The plugin's own vLLM is no different: this code of it is for another, or is stale."
            )
        elif not change.too_new and self.symptom.raised_in == "vllm_ascend" and not machine.plugin:
            cause.append(
                "If the plugin is written for this vLLM, VLLM_VERSION or a label such as +empty misled it."
            )
        if entry and isinstance(action, Refuse):
            cause.append(f"The shim {entry.id} lets the rest work, but refuses {action.feature}.")
        else:
            cause.append(f"The shim {entry.id} covers this." if entry else "No shim covers this.")
        if machine.pair and machine.pair.status == "unsupported":
            cause.append(f"{machine.pair} is unsupported: {(machine.pair.reason or '').rstrip('.')}.")
        elif entry:
            fixes.append(("Turn shims on", _SHIMS_ON))
        fixed_in = self.first_plugin(str(answer.changed_in)) if change.too_new and self.by_plugin else None
        if fixed_in:
            cause.append(f"vllm-ascend {fixed_in} is the first release written for a vLLM with this change.")
            if entry and entry.shim.adapted_in not in (None, fixed_in):
                cause.append(f"This code was adapted in {entry.shim.adapted_in}.")
        elif change.too_new and self.by_plugin:
            cause.append("No release of vllm-ascend is written for a vLLM with this change yet.")
        fixes += map(_install, self.pairs(change, fixed_in))
        return replace(answer, cause=cause, shim=entry.id if entry else None, fixed_in=fixed_in, fixes=fixes)

    def first_plugin(self, vllm: str) -> str | None:
        later = (name for name, row in self.matrix.plugins.items() if Version(str(row.vllm)) >= Version(vllm))
        return min(later, key=Version, default=None)

    def pairs(self, change: Change, fixed_in: str | None) -> list[Choice]:
        machine, matrix = self.machine, self.matrix
        if self.by_plugin and machine.plugin and not (machine.pair and machine.pair.status == "native"):
            return choices(machine.vllm, machine.plugin, matrix, machine.pip)
        if fixed_in:
            release = (machine.vllm and plugin_for(machine.vllm.release, matrix)) or fixed_in
            return [install_pair(release, str(matrix.plugins[release].vllm), machine.pip)]
        good = self.index.names("vllm", self.trait.lacks if self.trait.harmful else self.trait.has)
        nearest = self.index.names("vllm", change.good)[0]
        at = good.index(nearest)
        for vllm in good[at::-1] if change.too_new else good[at:]:
            if plugin := plugin_for(vllm, matrix):
                return [install_pair(plugin, vllm, machine.pip)]
        return []


def _install(choice: Choice) -> tuple[str, str]:
    return f"Install {choice}", "\n".join(choice.commands)


def _declared_homes(action: Action | None) -> list[str]:
    if isinstance(action, Moved):
        return [home.replace(":", ".") for home in action.homes]
    return (
        [f"{action.target.rpartition('.')[0]}.{action.to}".replace(":", ".")]
        if isinstance(action, Renamed)
        else []
    )
