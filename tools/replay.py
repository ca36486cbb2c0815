"""Replay main2main pull requests: the plugin just before each, on the vLLM commit that it moved to.

    python tools/replay.py VLLM_CLONE VLLM_ASCEND_CLONE [--only COMMIT ...] [--held-out] [--no-run]

Prints a row for each pull request that tools/replay_labels.json lists, and the totals. Our own shims are off.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from plugin_history import Move, moves

from ascend_compat import check
from ascend_compat.declare.target import Target
from ascend_compat.draft.plan import Plan, plan
from ascend_compat.draft.proving import DEFAULT_LAUNCH, Outcome, prove
from ascend_compat.draft.upgrade import upgrade_of
from ascend_compat.resolve.features import BASIC
from ascend_compat.resolve.matrix import load_matrix

LABELS = Path(__file__).with_name("replay_labels.json")


class Row(NamedTuple):
    commit: str
    named: int
    breaks: int
    working: int
    """Drafts with nothing left to decide, less those that a run has shown to be wrong or to leave a break."""
    drafts: int
    passes: list[str]
    shims: int
    refusing: int
    seconds: float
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


def working_drafts(drafted: Plan, outcome: Outcome | None) -> int:
    finished = [each for each in drafted.proposals if not each.draft]
    if not outcome:
        return len(finished)
    wrong = {finding.identity for finding in outcome.not_covered}
    return sum(wrong.isdisjoint(finding.identity for finding in each.findings) for each in finished)


def replay(args: argparse.Namespace, move: Move, labels: list[dict[str, Any]]) -> Row:
    old, new = (vllm_at(args.vllm, pin or "") for pin in (move.old_pin, move.pin))
    upgrade = upgrade_of(f"{args.plugin}@{move.commit}^", old, new)
    started = time.monotonic()
    outcome = prove(upgrade, DEFAULT_LAUNCH, ours=False) if args.run else None
    seconds = time.monotonic() - started
    drafted = plan(upgrade, ours=False)
    missed = [label["change"] for label in labels if not is_named(label, drafted.report.findings)]
    notes = [f"not named: {change}" for change in missed]
    results, used = [], []
    if outcome:
        results, used = list(outcome.results), [each for each in outcome.plan.proposals if not each.aside]
        notes += [need.what.partition("\n")[0] for need in outcome.needs]
    counts = len(labels) - len(missed), len(labels), working_drafts(drafted, outcome), len(drafted.proposals)
    passes = [result.name for result in results if result.passed]
    return Row(
        move.commit[:10], *counts, passes, len(used), sum(each.refuses for each in used), seconds, notes
    )


def summary(rows: list[Row], ran: bool) -> str:
    named, breaks, working, drafts = (
        sum(getattr(row, count) for row in rows) for count in ("named", "breaks", "working", "drafts")
    )
    text = f"`check` names {named} of {breaks} breaks, and {working} of {drafts} drafts work."
    if not ran:
        return text
    dense = [row for row in rows if BASIC in row.passes]
    return (
        f"{text}\nOf {len(rows)}, `new --prove` gets {len(dense)} through `dense` on the CPU stand-in, "
        f"{sum(row.refusing > 0 for row in dense)} of them by refusing a part of the plugin, and "
        f"{sum(row.passes == DEFAULT_LAUNCH for row in rows)} through `graph` too. "
        f"The median is {statistics.median(row.seconds for row in rows):.0f} s."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("vllm", metavar="VLLM_CLONE")
    parser.add_argument("plugin", metavar="VLLM_ASCEND_CLONE")
    parser.add_argument("--only", nargs="+", default=[""], metavar="COMMIT")
    parser.add_argument("--held-out", action="store_true", help="only every fourth pull request")
    parser.add_argument("--no-run", dest="run", action="store_false", help="only read source")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    labels = json.loads(LABELS.read_bytes())["pull_requests"]
    listed = list(labels)[3::4] if args.held_out else labels
    chosen = [
        m for m in moves(args.plugin) if m.commit[:10] in listed and m.commit.startswith(tuple(args.only))
    ]
    if not chosen:
        parser.error(f"{args.plugin} has none of these pull requests. Give a clone of vllm-ascend's main.")
    rows = []
    with ProcessPoolExecutor(args.jobs) as pool:
        for row in pool.map(partial(replay, args), chosen, [labels[move.commit[:10]] for move in chosen]):
            rows.append(row)
            text = "{}: names {} of {}; {} of {} drafts work; passes {} with {} shims, {} refusing; {:.0f} s"
            print(text.format(*row), *row.notes, sep="\n    ", flush=True)
    print(summary(rows, args.run))


if __name__ == "__main__":
    main()
