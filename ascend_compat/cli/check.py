"""`ascend-compat check`: the breaks that moving from one vLLM to another brings."""

from __future__ import annotations

import argparse
import gc
from pathlib import Path

from ascend_compat import check
from ascend_compat.check import render
from ascend_compat.check.narrowing import Baseline, Ignored
from ascend_compat.cli import append_summary, print_json, show
from ascend_compat.errors import CompatError
from ascend_compat.sources import obtain
from ascend_compat.sources.locate import obtain_old

IGNORE_HELP = "set aside the breaks in this file, folder or feature of the plugin; repeatable"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "SRC is a release number, a wheel, an sdist, a directory, or DIR@GITREF."
    parser.add_argument(
        "--plugin", metavar="SRC", help="any package built on vLLM (default: the installed vllm-ascend)"
    )
    parser.add_argument(
        "--old",
        metavar="SRC",
        help="the vLLM it works on, or `native`; without it, list what is broken on --new",
    )
    parser.add_argument("--new", metavar="SRC", help="the vLLM to move to (default: the installed one)")
    parser.add_argument(
        "--no-shims", action="store_true", help="use no shims but those in ASCEND_COMPAT_SHIMS"
    )
    parser.add_argument(
        "--baseline", type=Path, metavar="FILE", help="report only what this earlier JSON report lacks"
    )
    parser.add_argument("--ignore", action="append", default=[], metavar="PATH|FEATURE", help=IGNORE_HELP)
    parser.add_argument(
        "--all", action="store_true", help="in text, also list covered breaks, additions and branches"
    )
    parser.add_argument("--format", choices=["text", "markdown", "github", "json"], default="text")
    parser.add_argument(
        "--summary", type=Path, metavar="FILE", help="also add the Markdown report to this file"
    )


def run(args: argparse.Namespace) -> int:
    baseline = Baseline.read(args.baseline) if args.baseline else None
    plugin = obtain(args.plugin, "vllm_ascend")
    ignored = Ignored(args.ignore, plugin.package_dir)
    new = obtain(args.new, "vllm")
    old = None if args.old is None else obtain_old(args.old, plugin, new)
    shows_additions = bool(args.all or args.summary or args.format != "text")  # they take a quarter of a run
    gc.disable()
    try:
        report = check.run(plugin, old, new, shims=not args.no_shims, with_additions=shows_additions)
    finally:
        gc.freeze()  # collecting what the analysis leaves would add a third to the time, just before exit
        gc.enable()
    report = ignored.applied_to(baseline.applied_to(report) if baseline else report)
    if args.summary:
        append_summary(args.summary, render.as_markdown(report))
    if args.format == "json":
        print_json(render.as_json(report))
    elif args.format == "text":
        show("\n".join(render.as_text(report, args.all)))
    else:
        show("\n".join(render.as_markdown(report) if args.format == "markdown" else render.as_github(report)))
    if report.uncovered:
        return 1
    if report.unreadable:
        file, why = report.unreadable[0]
        raise CompatError(
            f"a break may be hidden in {file}, which could not be read: {why}. "
            "Repair the file, or run check with a Python that is new enough for its syntax."
        )
    return 0
