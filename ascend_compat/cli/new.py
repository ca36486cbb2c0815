"""`ascend-compat new`: draft shims from the findings of check."""

from __future__ import annotations

import argparse
from pathlib import Path

from ascend_compat.cli import print_json
from ascend_compat.draft.plan import Plan, Proposal, plan, write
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
        help="write shims/ and tests/ here (default: this checkout, where a draft stops every command)",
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
        print(f"Incomplete: {file} could not be read: {why}")
    if not planned.proposals:
        print(
            f"Nothing to write: no break of {report.plugin} from {report.old} to {report.new} is uncovered."
        )
        return
    for proposal in planned.proposals:
        print(f"{states[proposal.id]:9}{proposal.file}{'  (stops every launch)' * proposal.fatal}")
    print(f"\nThese are in {root}, with their tests under tests/real/shims.")
    if "exists" in states.values():
        print("What exists was left alone. If it is a finished shim, widen its versions or its actions.")
    if "untested" in states.values():
        print("An untested shim loads as it is. Give its test a body that fails without it.")
    if "draft" in states.values():
        print("A draft refuses to load until each todo(...) in it is answered. Read the changes between")
        print("\n".join(f"  {tree}" for tree in planned.trees))
    if planned.pair:
        print("Then: ascend-compat matrix --run --plugin {} --vllm {}".format(*planned.pair))
