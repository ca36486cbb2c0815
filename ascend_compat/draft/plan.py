"""Decides what an upgrade's pull request holds, and writes all of it or none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from packaging.version import Version

from ascend_compat import check
from ascend_compat.draft import render
from ascend_compat.draft.actions import Trees, actions
from ascend_compat.draft.changes import LaterPlugins, changes, timeline
from ascend_compat.draft.from_log import symptom_in
from ascend_compat.errors import CompatError
from ascend_compat.files import write_whole
from ascend_compat.logs.prevention import shim_for_the_call
from ascend_compat.matrix.pages import redraw
from ascend_compat.matrix.store import editing, find_row
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.identify import Install, identify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources import Source, git, obtain
from ascend_compat.support.assessment import assess
from ascend_compat.switches import as_id

DRAFTS = "drafts/"


@dataclass(frozen=True)
class Proposal:
    id: str
    draft: bool
    proved: bool
    """Whether its test is whole too."""
    fatal: bool
    """Whether the break stops every launch."""
    breaks: int
    """How many findings it is for."""
    file: str
    test: str
    texts: tuple[str, str]


@dataclass(frozen=True)
class Plan:
    report: check.Report
    proposals: tuple[Proposal, ...]
    pair: tuple[str, str] | None
    """The plugin's release and vLLM's, if both are releases."""
    trees: tuple[Path, Path]


def plan(
    plugin_spec: str | None, old_spec: str | None, new_spec: str | None, log: Path | None = None
) -> Plan:
    """Without `old_spec`, the upgrade starts from the vLLM that the plugin was written for.

    With `log`, it is for the error in that file alone.
    """
    symptom = symptom_in(log) if log else None
    matrix = load_matrix()
    taken = {entry.id: entry.file for entry in load_catalogue()}
    plugin, new = obtain(plugin_spec, "vllm_ascend"), obtain(new_spec, "vllm")
    if plugin.package_dir.name != "vllm_ascend":
        raise CompatError(f"shims are for vllm-ascend, and {plugin.label} is another package. Use `check`.")
    mine, theirs = identify(plugin.package_dir, matrix), identify(new.package_dir, matrix)
    old_spec = old_spec or _pinned(mine, new) or mine.written_for
    if not old_spec:
        raise CompatError(f"cannot tell which vLLM {plugin.label} was written for. Name it with --old.")
    old = obtain(old_spec, "vllm")
    base = identify(old.package_dir, matrix).release or mine.written_for or min(matrix.vllm, key=Version)
    release = theirs.release if theirs.exact else None
    if release and Version(release) < Version(base):
        raise CompatError(f"--new ({new.label}) is older than --old ({old.label}). Swap them.")

    report = check.run(plugin, old, new, symptom=symptom)
    if symptom and not report.findings:
        if entry := shim_for_the_call(assess(theirs, mine, matrix).shims, symptom):
            raise CompatError(f"the shim {entry.id} already covers the error in {log}. Launch with shims on.")
        raise CompatError(
            f"{old.label} and {new.label} do not differ in what the error in {log} names. Either the plugin "
            "took its branch for a later commit of vLLM main, and the shim must be written by hand, "
            "or --plugin and --new are not the pair that failed."
        )
    proposals, trees = [], Trees(plugin.package_dir, old.package_dir, new.package_dir)
    if report.uncovered:
        line = timeline(old, new, base, release, matrix)
        for change in changes(report.uncovered, line, LaterPlugins(mine, new, matrix, fetch=bool(release))):
            folder = "v" + change.span.since.replace(".", "_")
            name = next(name for name in _names(change.name) if _free(name, folder, taken))
            taken[as_id(name)] = None
            shim = render.declaration(change, actions(change.findings, trees), mine.release)
            pair = mine.release or plugin_spec or plugin.version, release or new_spec or new.version
            texts = (
                render.shim_text(change, shim, line.old, line.new),
                render.proof_text(change, as_id(name), shim, *pair),
            )
            files = f"shims/{folder}/{name}.py", f"tests/real/shims/{folder}/test_{name}.py"
            fatal = any(finding.fatal for finding in change.findings)
            states = render.is_draft(shim), render.has_whole_proof(change, shim)
            proposals.append(Proposal(as_id(name), *states, fatal, len(change.findings), *files, texts))
    known = (mine.release, release) if mine.release and release else None
    return Plan(report, tuple(proposals), known, (old.package_dir, new.package_dir))


def _pinned(plugin: Install, new: Source) -> str | None:
    """Past its own release the plugin's gates take the branches for its pin, so that is what they expect."""
    if plugin.pin and new.git:
        clone, commit = new.git
        if not git.run(clone, "merge-base", "--is-ancestor", plugin.pin, commit).returncode:
            return f"{clone}@{plugin.pin}"
    return None


def _names(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem}_{number}" for number in count(2))


def _free(name: str, folder: str, taken: dict[str, Path | None]) -> bool:
    """A shim of this name for the same release is for the same change: it needs widening, not a twin."""
    if as_id(name) not in taken:
        return True
    file = taken[as_id(name)]
    return file is not None and file.parent.name == folder


def with_drafts_aside(plan: Plan, root: Path) -> Plan:
    """Puts the unfinished shims under `DRAFTS`, since one in a checkout's shims/ would stop every command."""
    proposals = tuple(
        replace(each, file=DRAFTS + each.file, test=DRAFTS + each.test)
        if each.draft and not (root / each.file).exists()
        else each
        for each in plan.proposals
    )
    return replace(plan, proposals=proposals)


def write(plan: Plan, root: Path) -> list[Proposal]:
    """Returns the proposals that were written. One is left out whole if either of its files exists."""
    written, created = [], []
    try:
        for proposal in plan.proposals:
            paths = root / proposal.file, root / proposal.test
            if any(path.exists() or path.is_symlink() for path in paths):
                continue
            for path, text in zip(paths, proposal.texts, strict=True):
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
