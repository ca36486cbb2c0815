"""Makes a shim and a test of each upstream change."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path

from ascend_compat.check import Finding
from ascend_compat.draft import proofs, render, stopgaps
from ascend_compat.draft.actions import actions
from ascend_compat.draft.changes import Change, LaterPlugins, changes, timeline
from ascend_compat.draft.code import Call, is_unfinished
from ascend_compat.draft.names import at_their_homes
from ascend_compat.draft.probes import Timeline
from ascend_compat.draft.proofs import Proof
from ascend_compat.draft.upgrade import Upgrade
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.switches import as_id

DRAFTS = "drafts/"


@dataclass(frozen=True, eq=False)
class Proposal:
    """A shim and its test, not yet written."""

    upgrade: Upgrade
    name: str
    change: Change
    actions: Sequence[Call]
    proof: Proof | None = None
    refuses: bool = False
    """True if it gives up a part of the plugin, which is the last resort."""
    broken: Sequence[object] = ()
    aside: bool = False
    """True if it is kept out of `shims/`, where every launch would load it."""

    @property
    def id(self) -> str:
        return as_id(self.name)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.change.findings

    @property
    def fatal(self) -> bool:
        """Whether the break stops every launch."""
        return any(finding.fatal for finding in self.findings)

    @property
    def draft(self) -> bool:
        """Whether it leaves a decision to a person."""
        return is_unfinished(self._declaration)

    @property
    def file(self) -> str:
        return f"{DRAFTS if self.aside else ''}shims/{folder_of(self.change)}/{self.name}.py"

    @property
    def test(self) -> str:
        return f"{DRAFTS if self.aside else ''}tests/real/shims/{folder_of(self.change)}/test_{self.name}.py"

    @cached_property
    def text(self) -> str:
        old, new = self.upgrade.old.package_dir, self.upgrade.new.package_dir
        return render.shim_text(self.change, self._declaration, old, new)

    @property
    def test_text(self) -> str:
        return proofs.test_text(self.id, self.findings, self.proof, self.upgrade.specs)

    @property
    def _declaration(self) -> Call:
        return render.declaration(self.change, self.actions, self.upgrade.plugin_install.release, self.broken)


def folder_of(change: Change) -> str:
    return "v" + change.span.since.replace(".", "_")


class Drafter:
    """`taken` has the ids in use. One with a file may be proposed again, for that file's release."""

    def __init__(self, upgrade: Upgrade, taken: dict[str, Path | None]) -> None:
        self._upgrade, self._taken, self._matrix = upgrade, taken, load_matrix()
        self._later = LaterPlugins(upgrade.plugin_install, upgrade.new, self._matrix, bool(upgrade.release))

    @cached_property
    def _timeline(self) -> Timeline:
        return timeline(self._upgrade, self._matrix)

    def drafts(self, findings: Sequence[Finding]) -> list[Proposal]:
        made = []
        for change in (
            changes(at_their_homes(findings, self._upgrade.trees), self._timeline, self._later)
            if findings
            else ()
        ):
            name = self._free_name(change.name, change)
            draft = Proposal(self._upgrade, name, change, actions(change.findings, self._upgrade.trees))
            made.append(draft if draft.draft else replace(draft, proof=proofs.of_a_move(change.findings)))
        return made

    def stopgap(self, draft: Proposal) -> Proposal | None:
        """Return as much of a draft as is finished, with refusals for the names that are still missing."""
        kept = stopgaps.with_refusals(draft.actions, draft.findings, self._upgrade.trees.old)
        broken = stopgaps.broken(draft.findings, self._upgrade)
        made = replace(draft, actions=kept, proof=None, refuses=True, broken=broken)
        return made if kept and not made.draft else None

    def omission(self, module: str, cause: Proposal) -> Proposal | None:
        """Return a shim that keeps a module from running, which `cause` has a break in."""
        findings = tuple(each for each in cause.findings if each.site.partition(":")[0] == module)
        change = replace(cause.change, findings=findings or cause.findings)
        name = self._free_name(f"{module.rpartition('.')[2].lstrip('_')}_left_out", change)
        broken = stopgaps.broken(findings, self._upgrade) or [module]
        made = Proposal(self._upgrade, name, change, [stopgaps.omission(module)], refuses=True, broken=broken)
        return None if made.draft else made

    def _free_name(self, stem: str, change: Change) -> str:
        name = next(name for name in _names(stem) if self._is_free(as_id(name), folder_of(change)))
        self._taken[as_id(name)] = None
        return name

    def _is_free(self, id: str, folder: str) -> bool:
        """A shim of this name for the same release is for the same change: it needs widening, not a twin."""
        if id not in self._taken:
            return True
        file = self._taken[id]
        return file is not None and file.parent.name == folder


def _names(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem}_{number}" for number in count(2))
