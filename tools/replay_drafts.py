"""Tries drafts as `new` wrote them, installed as another package's shims."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ascend_compat.draft.plan import Proposal
from ascend_compat.errors import CompatError
from ascend_compat.verify.environment import environment
from ascend_compat.verify.scenarios import run_scenario

# As a worker does, and then all that the draft waits for.
APPLY = """
import ascend_compat, importlib, sys, vllm.config
from vllm_ascend.utils import adapt_patch
adapt_patch(True), adapt_patch()
for action in importlib.import_module(sys.argv[1]).SHIM.actions:
    importlib.import_module(action.trigger)
"""


def faults(drafts: Sequence[Proposal], plugin: str, old: str, new: str) -> Iterator[str]:
    """One for each draft that does not work: it must cover its breaks, apply, and leave `dense` passing."""
    with tempfile.TemporaryDirectory() as folder:
        _install(drafts, Path(folder))
        path = {"PYTHONPATH": folder}
        command = [sys.executable, "-m", "ascend_compat", "check", "--format", "json"]
        command += ["--plugin", plugin, "--old", old, "--new", new]
        report = subprocess.run(command, env={**os.environ, **path}, capture_output=True)
        covering = [finding["shim"] for finding in json.loads(report.stdout)["findings"]]
        env = environment(plugin, new)
        env = replace(env, variables={**env.variables, **path})
        try:
            dense = run_scenario(env, "dense").error
        except CompatError as error:
            dense = str(error)
        for draft in drafts:
            applied = subprocess.run(
                [env.python, "-c", APPLY, _module(draft)], env=env.variables, capture_output=True, text=True
            )
            if covering.count(draft.id) < draft.breaks:
                yield f"{draft.id} leaves a break uncovered"
            elif applied.returncode or dense:
                yield f"{draft.id}: {applied.stderr.splitlines()[-1] if applied.returncode else dense}"


def _module(draft: Proposal) -> str:
    return f"draft_{Path(draft.file).stem}"


def _install(drafts: Sequence[Proposal], folder: Path) -> None:
    info = folder / "drafts-0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: drafts\nVersion: 0\n")
    points = "".join(f"{draft.id} = {_module(draft)}\n" for draft in drafts)
    (info / "entry_points.txt").write_text(f"[ascend_compat.shims]\n{points}")
    for draft in drafts:
        (folder / f"{_module(draft)}.py").write_text(draft.texts[0], encoding="utf-8")
