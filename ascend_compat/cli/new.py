"""`ascend-compat new`: draft shims from the findings of check, and prove them."""

from __future__ import annotations

import argparse
import shlex
from pathlib import Path

from ascend_compat.cli import append_summary, print_json, say, show
from ascend_compat.cli.check import IGNORE_HELP
from ascend_compat.draft import pull_request
from ascend_compat.draft.drafter import DRAFTS, Proposal
from ascend_compat.draft.from_log import symptom_in
from ascend_compat.draft.plan import Plan, plan, with_drafts_aside, write
from ascend_compat.draft.proving import DEFAULT_LAUNCH, Outcome, prove
from ascend_compat.draft.upgrade import upgrade_of
from ascend_compat.errors import CompatError
from ascend_compat.files import write_whole
from ascend_compat.redaction import redacted
from ascend_compat.resolve.features import provable
from ascend_compat.resolve.locate import PACKAGE, data_path
from ascend_compat.switches import BUILT_IN, FOLDER, as_id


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
    parser.add_argument("--no-shims", action="store_true", help="start without our own shims; needs --output")
    parser.add_argument("--ignore", action="append", default=[], metavar="PATH|FEATURE", help=IGNORE_HELP)
    parser.add_argument("--format", choices=["text", "json", "github"], default="text")
    way = parser.add_mutually_exclusive_group()
    way.add_argument(
        "--from-log",
        type=Path,
        metavar="FILE",
        help="draft for the error in this log, such as one of verify's",
    )
    way.add_argument("--prove", action="store_true", help="draft, run and redraft until the pair passes")
    proving = parser.add_argument_group("with --prove")
    proving.add_argument(
        "--scenario",
        action="append",
        type=as_id,
        choices=provable(),
        metavar="ID",
        help=f"what the pair must pass; repeatable (default: {' and '.join(DEFAULT_LAUNCH)})",
    )
    proving.add_argument(
        "--summary", type=Path, metavar="FILE", help="also add the pull request's text to this"
    )


def run(args: argparse.Namespace) -> int:
    root = _root(args)
    symptom = symptom_in(args.from_log) if args.from_log else None
    upgrade, ours = upgrade_of(args.plugin, args.old, args.new), not args.no_shims
    if args.prove:
        scenarios = list(dict.fromkeys(args.scenario or DEFAULT_LAUNCH))
        earlier = root / "shims" if root != data_path("shims").parent else None
        return _report(
            prove(upgrade, scenarios, ours=ours, ignore=args.ignore, earlier=earlier, say=say), root, args
        )
    planned = plan(upgrade, ours=ours, ignore=args.ignore, symptom=symptom)
    if not args.output:
        planned = with_drafts_aside(planned, root)
    states = _written(planned, root)
    if args.format == "json":
        print_json(_as_json(planned, states, root))
    else:
        _print(planned, states, root)
    return 0


def _root(args: argparse.Namespace) -> Path:
    """Return the folder to write to. Raise CompatError for options that do not go together."""
    if not args.prove and (args.scenario or args.summary or args.format == "github"):
        raise CompatError("--scenario, --summary and --format github report on runs. Add --prove.")
    root = Path(args.output or data_path("shims").parent).resolve()
    if root == PACKAGE:
        raise CompatError("this ascend-compat is installed, not a checkout. Name a folder with --output.")
    if args.no_shims and root == data_path("shims").parent:
        raise CompatError(
            "shims that are made with --no-shims would repeat ours. Name another folder with --output."
        )
    nearest = next(each for each in (root, *root.parents) if each.exists())
    if not nearest.is_dir():
        raise CompatError(f"--output {nearest} is not a folder.")
    return root


def _written(planned: Plan, root: Path) -> dict[Proposal, str]:
    """Write the plan, and return the state of each shim."""
    written = write(planned, root)
    return {each: _state(each) if each in written else "exists" for each in planned.proposals}


def _state(proposal: Proposal) -> str:
    if proposal.draft:
        return "draft"
    return "complete" if proposal.proof else "untested"


def _as_json(planned: Plan, states: dict[Proposal, str], root: Path) -> dict[str, object]:
    shims = [
        {"id": each.id, "state": state, "file": each.file, "test": each.test, "refuses": each.refuses}
        for each, state in states.items()
    ]
    return {"output": root, "shims": shims, "complete": planned.report.complete}


def _print(planned: Plan, states: dict[Proposal, str], root: Path) -> None:
    report = planned.report
    for file, why in report.unreadable:
        show(f"Incomplete: {file} could not be read: {why}")
    for finding in (each for each in report.uncovered if each.in_a_shim):
        show(f"Correct {finding.file}:{finding.line} by hand: {finding.message}")
    if not planned.proposals:
        show(f"Nothing to write: no break of {report.plugin} from {report.old} to {report.new} is uncovered.")
        return
    for proposal, state in states.items():
        show(f"{state:9}{proposal.file}{'  (stops every launch)' if proposal.fatal else ''}")
    show(f"\nThese are in {root}, with their tests under tests/real/shims.")
    if any(each.aside for each in planned.proposals):
        show(f"When you have finished a shim in {DRAFTS}, move it and its test to the same paths outside it.")
    if "exists" in states.values():
        show("What exists was left alone. If it is a finished shim, widen its versions or its actions.")
    if "untested" in states.values():
        show("An untested shim loads as it is. Give its test a body that fails without it.")
    if "draft" in states.values():
        show("A draft refuses to load until each todo(...) in it is answered. Read the changes between")
        show(f"  {planned.upgrade.old.package_dir}\n  {planned.upgrade.new.package_dir}")
    if planned.pair:
        show("Then: ascend-compat matrix --run --plugin {} --vllm {}".format(*planned.pair))


def _report(outcome: Outcome, root: Path, args: argparse.Namespace) -> int:
    states = _written(outcome.plan, root)
    text = root / ("" if args.output else DRAFTS) / "pull_request.md"
    markdown = list(pull_request.as_markdown(outcome))
    write_whole(text, redacted("\n".join(markdown)) + "\n")
    if args.summary:
        append_summary(args.summary, markdown)
    if args.format == "json":
        scenarios = [
            {"name": each.name, "result": each.result, "error": each.error, "reference": each.reference}
            for each in outcome.results
        ]
        needs = [need._asdict() for need in outcome.needs]
        proved = {"passed": outcome.passed, "scenarios": scenarios, "needs": needs, "pull_request": text}
        print_json(_as_json(outcome.plan, states, root) | proved)
    elif args.format == "github":
        show("\n".join(pull_request.as_github(outcome)))
    else:
        _print_outcome(outcome, states, text)
        if args.output and any(not each.aside for each in states):
            skip = f" ASCEND_COMPAT_SKIP={BUILT_IN}" if args.no_shims else ""
            show(f"To use the shims before they are merged: export {FOLDER}={shlex.quote(str(root))}{skip}")
    return 0 if outcome.passed else 1


def _print_outcome(outcome: Outcome, states: dict[Proposal, str], text: Path) -> None:
    for proposal, state in states.items():
        if not proposal.aside:
            show(f"{state:9}{proposal.file}")
    if aside := sum(each.aside for each in states):
        show(f"Drafts for other breaks, which are unfinished or have no test: {aside}, in {DRAFTS}")
    if outcome.needs:
        show("\nWhat needs a person:")
    for number, need in enumerate(outcome.needs, 1):
        show(f"{number:2}. {need.what}".replace("\n", "\n    "))
        for line in (
            *(f"vLLM: {each}" for each in need.upstream),
            *(f"plugin: {each}" for each in need.lines),
        ):
            show(f"      {line}")
    show(f"\n{pull_request.verdict(outcome)}\n{pull_request.STAND_IN}\nThe pull request's text is in {text}")
