"""Checks, launches and tests an upgrade with a set of drafts, before any of them is written."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ascend_compat import check
from ascend_compat.command.words import exported
from ascend_compat.draft.drafter import Proposal
from ascend_compat.draft.proofs import Proof
from ascend_compat.draft.upgrade import Upgrade
from ascend_compat.files import write_whole
from ascend_compat.logs.symptoms import Symptom
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.local import LocalShim
from ascend_compat.resolve.selection import is_native
from ascend_compat.switches import BUILT_IN, EVERYTHING, FOLDER
from ascend_compat.verify.environment import environment
from ascend_compat.verify.launch import TIMEOUT, new_log
from ascend_compat.verify.process import Failure, run_job
from ascend_compat.verify.result import Result
from ascend_compat.verify.scenarios import run_scenarios

_NOT_COMPARED = "its output is right, but no native pair ran it, so its device calls could not be compared"


def first_failure(results: Sequence[Result]) -> Result | None:
    return next((result for result in results if not result.passed), None)


class Trials:
    """Each trial has the user's `own` shims, our own if `ours` is set, and the drafts that it is given."""

    def __init__(self, upgrade: Upgrade, own: Sequence[LocalShim], ours: bool, scratch: Path) -> None:
        self._upgrade, self._own, self._ours, self._scratch = upgrade, own, ours, scratch
        self._skip = [] if ours else [BUILT_IN]
        self._env = environment(upgrade.plugin, upgrade.new)
        self._is_native = is_native(upgrade.new_install, upgrade.plugin_install)
        if is_native(identify(upgrade.old.package_dir), upgrade.plugin_install):
            self._env = replace(self._env, native_vllm=upgrade.old)

    def check(self, drafts: Sequence[Proposal], symptom: Symptom | None = None) -> check.Report:
        plugin, old, new = self._upgrade.plugin, self._upgrade.old, self._upgrade.new
        with exported({FOLDER: str(self._folder(drafts))}):
            return check.run(plugin, old, new, self._ours, symptom, with_additions=False)

    def launch(self, drafts: Sequence[Proposal], scenarios: Sequence[str]) -> list[Result]:
        """Return the results up to the first that crashes or gives wrong output."""
        results, folder = list[Result](), self._folder(drafts)
        for name in scenarios:
            (result,) = run_scenarios(self._env, [name], skip=self._skip, folder=folder)
            if result.passed and not result.calls and not self._is_native:
                result = replace(result, passed=False, result="unproved", error=_NOT_COMPARED)
            results.append(result)
            if not (result.passed or result.only_calls_differ):
                break
        return results

    def error_of(self, proof: Proof, drafts: Sequence[Proposal]) -> str | None:
        """Run the body of a test, and return what it raises."""
        variables = {
            FOLDER: str(self._folder(drafts)),
            "ASCEND_COMPAT_SKIP": ",".join(self._skip),
            "ASCEND_COMPAT_ALLOW": EVERYTHING,
        }
        job, log = {"body": "\n".join(proof.lines)}, new_log(self._env, "test")
        try:
            error: str | None = run_job(
                self._env,
                f"{__package__}.inside",
                job,
                log=log,
                timeout=TIMEOUT,
                variables=variables,
                fork=True,
            )
        except Failure as failure:
            return str(failure)
        return error

    def _folder(self, drafts: Sequence[Proposal]) -> Path:
        """A new one each time, since `verify` keeps a process that has loaded the last one."""
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        for shim in self._own:
            release = shim.file.parent.name if shim.file.parent.match("v[0-9]*") else ""
            write_whole(folder / "shims" / release / shim.file.name, shim.file.read_bytes())
        for draft in drafts:
            write_whole(folder / draft.file, draft.text)
        return folder
