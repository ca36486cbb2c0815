"""One trait on one machine: whose code does not fit, and which shims could help."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ascend_compat.apply.libraries import is_for_libraries
from ascend_compat.explain import coverage, lookup
from ascend_compat.explain.change import NameChange, locate
from ascend_compat.explain.machine import Machine, shims_for
from ascend_compat.explain.traits import Trait
from ascend_compat.logs.symptoms import Symptom
from ascend_compat.resolve.identify import parse
from ascend_compat.resolve.matrix import Matrix
from ascend_compat.sources.names import Index


@dataclass(frozen=True)
class Case:
    index: Index
    matrix: Matrix
    machine: Machine
    symptom: Symptom
    trait: Trait

    def release(self, bit: int) -> str:
        return self.index.names(self.trait.package, bit)[0]

    @property
    def by_plugin(self) -> bool:
        """Whether the plugin's code is, or may be, what does not fit vLLM."""
        own_class = any(row.package != "vllm" for row in self.trait.classes)
        caller = self.symptom.raised_in != "other" and not self.trait.foreign
        return self.trait.package == "vllm" and (own_class or caller) and not self._imported_by_another

    @property
    def _imported_by_another(self) -> bool:
        """With no traceback: the plugin's own vLLM lacks the name, and the plugin does not import it."""
        plugin = self.machine.plugin
        own = self.index.bit("vllm", plugin.written_for if plugin else None)
        imports = self.symptom.raised_in is None and self.trait.kind in ("module", "name")
        return bool(imports and own and not own & self.trait.good and not self._importers)

    @cached_property
    def _importers(self) -> list[str]:
        """The plugin's modules that import what is missing."""
        release = self.index.bit("vllm_ascend", self.machine.plugin.release if self.machine.plugin else None)
        rows = self.index.imports(self.trait.module, self.trait.name)
        return [row.module for row in rows if row.package == "vllm_ascend" and row.releases & (release or -1)]

    @property
    def expected(self) -> int:
        """The vLLM releases that the plugin may be written for, or 0."""
        plugin, index = self.machine.plugin, self.index
        if not self.by_plugin:
            return 0
        if plugin and plugin.written_for:
            return index.bit("vllm", plugin.written_for)
        possible = index.names("vllm_ascend", max(self.trait.plugins, 0))
        return sum({index.bit("vllm", row.vllm) for row in map(self.matrix.plugins.get, possible) if row})

    @property
    def strayed(self) -> bool:
        """Whether the code does not fit the plugin's own vLLM either: a bug, or a branch for another."""
        return bool(self.expected) and not self.expected & self.trait.good

    @property
    def gated(self) -> bool:
        """Whether the plugin, on its way to the error, may have asked which vLLM it has."""
        passed = self.symptom.modules if self.symptom.raised_in else self._importers
        modules = (module for module in passed if module.startswith("vllm_ascend"))
        return any(lookup.presence(self.index, module, "vllm_version_is") for module in modules)

    @property
    def misled(self) -> bool:
        """Whether true answers from its gates would have kept the plugin on its own branches."""
        plugin, pair = self.machine.plugin, self.machine.pair
        if not (plugin and plugin.written_for and self.strayed and self.gated):
            return False
        if pair and self.machine.is_here:  # its label and its variable are known: no need to guess
            told = parse(self.machine.variable or pair.vllm.version)
            return pair.believes == plugin.written_for and told != parse(pair.believes)
        return pair is None or pair.believes == plugin.written_for

    def change(self) -> NameChange | None:
        """None if the versions cannot be the cause."""
        if not self.trait.plugins or (self.strayed and self.trait.harmful and not self.gated):
            return None
        install = self.machine.vllm if self.trait.package == "vllm" else self.machine.plugin
        installed = self.index.bit(self.trait.package, install.release if install else None)
        change = locate(self.trait, installed, self.expected)
        # That an attribute which nobody sets will be removed one day explains nothing.
        return (
            None
            if change and self.trait.kind == "member" and self.trait.harmful and not change.too_new
            else change
        )

    def covers(self, vllm: str, since: str | None = None) -> Iterator[coverage.Cover]:
        """The shims that prevent the error on one vLLM, with those for the release `since` first."""
        shims = sorted(shims_for(self.machine, vllm), key=lambda entry: entry.shim.since != since)
        yield from coverage.covering(shims, self.trait, self.symptom)
        if self.strayed:
            yield from coverage.gating(shims, self.symptom.modules)
        if self.symptom.raised_in in (None, "other"):
            everyone = coverage.covering(shims_for(Machine(), vllm), self.trait, self.symptom)
            yield from ((entry, action) for entry, action in everyone if action and is_for_libraries(action))
