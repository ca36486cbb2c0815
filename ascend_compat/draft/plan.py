"""Decides what an upgrade's pull request holds, from source alone, and writes all of it or none."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ascend_compat import check
from ascend_compat.check.narrowing import Ignored
from ascend_compat.draft.drafter import Drafter, Proposal
from ascend_compat.draft.upgrade import Upgrade
from ascend_compat.errors import CompatError
from ascend_compat.files import write_whole
from ascend_compat.logs.prevention import shim_for_the_call
from ascend_compat.logs.symptoms import Symptom
from ascend_compat.matrix.pages import redraw
from ascend_compat.matrix.store import editing, find_row
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.support.assessment import assess
from ascend_compat.switches import BUILT_IN


@dataclass(frozen=True)
class Plan:
    upgrade: Upgrade
    report: check.Report
    proposals: tuple[Proposal, ...]

    @property
    def pair(self) -> tuple[str, str] | None:
        """The plugin's release and vLLM's, if both are releases."""
        plugin, vllm = self.upgrade.plugin_install.release, self.upgrade.release
        return (plugin, vllm) if plugin and vllm else None


def plan(
    upgrade: Upgrade, *, ours: bool = True, ignore: Sequence[str] = (), symptom: Symptom | None = None
) -> Plan:
    """Draft for each break that no shim covers or, given the `symptom` of an error, for that one alone.

    Unless `ours` is set, only the shims in ASCEND_COMPAT_SHIMS count.
    """
    ignored = Ignored(ignore, upgrade.plugin.package_dir)
    catalogue = load_catalogue(skip=() if ours else [BUILT_IN])
    report = check.run(upgrade.plugin, upgrade.old, upgrade.new, ours, symptom, with_additions=False)
    if symptom and not report.findings:
        shims = assess(upgrade.new_install, upgrade.plugin_install).shims if ours else ()
        if entry := shim_for_the_call(shims, symptom):
            raise CompatError(
                f"the shim {entry.id} already covers the error in the log. Launch with shims on."
            )
        raise CompatError(
            f"{upgrade.old.label} and {upgrade.new.label} do not differ in what the error in the log names. "
            "Either the plugin took its branch for a later commit of vLLM main, and the shim must be written "
            "by hand, or --plugin and --new are not the pair that failed."
        )
    report = ignored.applied_to(report)
    findings = [each for each in report.uncovered if not each.in_a_shim]
    taken = {entry.id: entry.file if ours or entry.local else None for entry in catalogue}
    return Plan(upgrade, report, tuple(Drafter(upgrade, taken).drafts(findings)))


def with_drafts_aside(plan: Plan, root: Path) -> Plan:
    """An unfinished shim in a checkout's shims/ would stop every command."""
    proposals = tuple(
        replace(each, aside=True) if each.draft and not (root / each.file).exists() else each
        for each in plan.proposals
    )
    return replace(plan, proposals=proposals)


def write(plan: Plan, root: Path) -> list[Proposal]:
    """Returns the proposals that were written. One is left out whole if either of its files exists."""
    written, created = [], []
    try:
        for proposal in plan.proposals:
            texts = {root / proposal.file: proposal.text, root / proposal.test: proposal.test_text}
            if any(path.exists() or path.is_symlink() for path in texts):
                continue
            for path, text in texts.items():
                for folder in reversed(path.parents):
                    if not folder.exists():
                        folder.mkdir(exist_ok=True)
                        created.append(folder)
                write_whole(path, text)
                created.append(path)
            written.append(proposal)
        if plan.pair and (root / "version_matrix.yaml").exists():
            with editing(root / "version_matrix.yaml") as document:
                find_row(document, *plan.pair)
            redraw(root / "version_matrix.yaml")
    except BaseException:
        _remove(created)
        raise
    return written


def _remove(created: Sequence[Path]) -> None:
    for path in reversed(created):
        with suppress(OSError):  # someone else has put a file in the folder
            path.rmdir() if path.is_dir() else path.unlink()
