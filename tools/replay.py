"""Replay main2main pull requests: the plugin just before each, on the vLLM commit that it moved to.

    python tools/replay.py VLLM_CLONE VLLM_ASCEND_CLONE [--only COMMIT ...] [--no-run]

Prints a row for each pull request that tools/replay_labels.json lists, and the totals.
"""

from __future__ import annotations

import argparse
import json
import os
import re
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from plugin_history import Move, moves
from replay_drafts import faults

from ascend_compat import check
from ascend_compat.declare.target import Target
from ascend_compat.draft.plan import plan
from ascend_compat.errors import CompatError
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources import obtain
from ascend_compat.verify.environment import environment
from ascend_compat.verify.scenarios import run_scenario

LABELS = Path(__file__).with_name("replay_labels.json")


class Row(NamedTuple):
    commit: str
    bare: str
    shimmed: str
    named: int
    breaks: int
    working: int
    """Drafts that work unedited or, if nothing is run, that have nothing left to decide."""
    drafts: int
    notes: list[str]


def vllm_at(clone: str, pin: str) -> str:
    """A release's commit lies on its own branch, which a clone of main lacks."""
    releases = (name for name, each in load_matrix().vllm.items() if pin.startswith(each.commits))
    return next(releases, f"{clone}@{pin}")


def is_named(label: dict[str, Any], findings: tuple[check.Finding, ...]) -> bool:
    """By a finding in one of the files that broke, about one of the change's names."""
    # A finding about a patch stands where the patch is made, which may not be where its function is.
    modules = {file.removesuffix(".py").replace("/", ".") for file in label["files"]}
    here = (
        each
        for each in findings
        if each.file in label["files"] or Target.parse(each.replacement or "").module in modules
    )
    words = (re.findall(r"\w+", f"{each.symbol} {each.member} {each.message}") for each in here)
    return any(not set(label["names"]).isdisjoint(each) for each in words)


def dense(plugin: str, vllm: str, shims: bool, notes: list[str]) -> str:
    try:
        result = run_scenario(environment(plugin, vllm), "dense", shims=shims)
    except CompatError as error:
        notes.append(f"not judged: {error}")
        return "not judged"
    notes += [f"{'with shims' if shims else 'bare'}: {result.error} ({result.log})"] * (not result.passed)
    return "passes" if result.passed else "fails"


def replay(args: argparse.Namespace, move: Move, labels: list[dict[str, Any]]) -> Row:
    plugin = f"{args.plugin}@{move.commit}^"
    old, new = (vllm_at(args.vllm, pin or "") for pin in (move.old_pin, move.pin))
    notes: list[str] = []
    bare, shimmed = (dense(plugin, new, shims, notes) if args.run else "not run" for shims in (False, True))
    found = check.run(obtain(plugin, "vllm_ascend"), obtain(old, "vllm"), obtain(new, "vllm"), shims=False)
    missed = [label["change"] for label in labels if not is_named(label, found.findings)]
    drafts = plan(plugin, old, new).proposals
    complete = [each for each in drafts if not each.draft]
    failed = list(faults(complete, plugin, old, new)) if args.run and complete else []
    notes += [f"not named: {change}" for change in missed] + [f"draft {each}" for each in failed]
    counts = len(labels) - len(missed), len(labels), len(complete) - len(failed), len(drafts)
    return Row(move.commit[:10], bare, shimmed, *counts, notes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("vllm", metavar="VLLM_CLONE")
    parser.add_argument("plugin", metavar="VLLM_ASCEND_CLONE")
    parser.add_argument("--only", nargs="+", default=[""], metavar="COMMIT")
    parser.add_argument("--no-run", dest="run", action="store_false", help="only read source")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    labels = json.loads(LABELS.read_bytes())["pull_requests"]
    chosen = [
        m for m in moves(args.plugin) if m.commit[:10] in labels and m.commit.startswith(tuple(args.only))
    ]
    if not chosen:
        parser.error(f"{args.plugin} has none of these pull requests. Give a clone of vllm-ascend's main.")
    rows = []
    with ProcessPoolExecutor(args.jobs) as pool:
        for row in pool.map(partial(replay, args), chosen, [labels[move.commit[:10]] for move in chosen]):
            rows.append(row)
            text = "{}: bare {}, with shims {}; check names {} of {}; {} of {} drafts work"
            print(text.format(*row), *row.notes, sep="\n    ", flush=True)
    bare, shimmed = ([getattr(row, run) for row in rows].count("passes") for run in ("bare", "shimmed"))
    named, breaks, working, drafts = (
        sum(getattr(row, count) for row in rows) for count in ("named", "breaks", "working", "drafts")
    )
    print(f"Of {len(rows)}, `dense` passes on {bare} bare and {shimmed} with shims, on the CPU stand-in.")
    print(f"`check` names {named} of {breaks} breaks, and {working} of {drafts} drafts work.")


if __name__ == "__main__":
    main()
