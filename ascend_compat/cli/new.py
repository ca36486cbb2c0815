"""`ascend-compat new`: draft shims from the findings of check."""

from __future__ import annotations

import argparse
from pathlib import Path

from ascend_compat.cli import print_json, show
from ascend_compat.draft.plan import DRAFTS, Plan, Proposal, plan, with_drafts_aside, write
from ascend_compat.errors import CompatError
from ascend_compat.resolve.locate import PACKAGE, data_path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "SRC is a release number, a wheel, an sdist, a directory or DIR@GITREF."
    parser.add_argument("--plugin", metavar="SRC", help="vllm-ascend (default: the installed one)")
    parser.add_argument(
        "--old", metavar="SRC", help="the vLLM it works on (default: the one it is written for)"
    )
    parser.add_argument("--new", metavar="SRC", help="the vLLM to move to (default: the installed one)")
    parser.add_argument(
        "--output",
        type=Path,
        metavar="DIR",
        help="write shims/ and tests/ here (default: this checkout, with unfinished shims under drafts/)",
    )
    parser.add_argument(
        "--from-log",
        type=Path,
        metavar="FILE",
        help="draft for the error in this log, such as one of verify's",
    )
    parser.add_argument("--format", choices=["text", "json"], default="text")


def run(args: argparse.Namespace) -> int:
    root = args.output or data_path("shims").parent
    if root == PACKAGE:
        raise CompatError("this ascend-compat is installed, not a checkout. Name a folder with --output.")
    if root.exists() and not root.is_dir():
        raise CompatError(f"--output {root} is not a folder.")
    planned = plan(args.plugin, args.old, args.new, args.from_log)
    if not args.output:
        planned = with_drafts_aside(planned, root)
    written = write(planned, root)
    states = {each.id: _state(each, each in written) for each in planned.proposals}
    if args.format == "json":
        shims = [
            {"id": p.id, "state": states[p.id], "file": p.file, "test": p.test} for p in planned.proposals
        ]
        print_json({"output": root, "shims": shims, "complete": planned.report.complete})
    else:
        _print(planned, states, root)
    return 0


def _state(proposal: Proposal, written: bool) -> str:
    if not written:
        return "exists"
    return "draft" if proposal.draft else "complete" if proposal.proved else "untested"


def _print(planned: Plan, states: dict[str, str], root: Path) -> None:
    report = planned.report
    for file, why in report.unreadable:
        show(f"Incomplete: {file} could not be read: {why}")
    if not planned.proposals:
        show(f"Nothing to write: no break of {report.plugin} from {report.old} to {report.new} is uncovered.")
        return
    for proposal in planned.proposals:
        show(f"{states[proposal.id]:9}{proposal.file}{'  (stops every launch)' * proposal.fatal}")
    show(f"\nThese are in {root}, with their tests under tests/real/shims.")
    if any(each.file.startswith(DRAFTS) for each in planned.proposals):
        show(f"When you have finished a shim in {DRAFTS}, move it and its test to the same paths outside it.")
    if "exists" in states.values():
        show("What exists was left alone. If it is a finished shim, widen its versions or its actions.")
    if "untested" in states.values():
        show("An untested shim loads as it is. Give its test a body that fails without it.")
    if "draft" in states.values():
        show("A draft refuses to load until each todo(...) in it is answered. Read the changes between")
        show("\n".join(f"  {tree}" for tree in planned.trees))
    if planned.pair:
        show("Then: ascend-compat matrix --run --plugin {} --vllm {}".format(*planned.pair))
