"""`ascend-compat check`: the breaks that moving from one vLLM to another brings."""

from __future__ import annotations

import argparse
import gc

from ascend_compat import check
from ascend_compat.check import render
from ascend_compat.cli import print_json, show
from ascend_compat.errors import CompatError
from ascend_compat.sources import obtain

_RENDERERS = {"text": render.as_text, "markdown": render.as_markdown, "github": render.as_github}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "SRC is a release number, a wheel, an sdist, a directory, or DIR@GITREF."
    parser.add_argument(
        "--plugin", metavar="SRC", help="any package built on vLLM (default: the installed vllm-ascend)"
    )
    parser.add_argument(
        "--old", metavar="SRC", help="the vLLM it works on; without it, list what is broken on --new"
    )
    parser.add_argument("--new", metavar="SRC", help="the vLLM to move to (default: the installed one)")
    parser.add_argument("--no-shims", action="store_true", help="judge the plugin as it is, without any shim")
    parser.add_argument("--format", choices=[*_RENDERERS, "json"], default="text")


def run(args: argparse.Namespace) -> int:
    plugin = obtain(args.plugin, "vllm_ascend")
    old = None if args.old is None else obtain(args.old, "vllm")
    new = obtain(args.new, "vllm")
    gc.disable()
    try:
        report = check.run(plugin, old, new, shims=not args.no_shims)
    finally:
        gc.freeze()  # collecting what the analysis leaves would add a third to the time, just before exit
        gc.enable()
    if args.format == "json":
        print_json(render.as_json(report))
    else:
        show("\n".join(_RENDERERS[args.format](report)))
    if report.uncovered:
        return 1
    if report.unreadable:
        file, why = report.unreadable[0]
        raise CompatError(
            f"a break may be hidden in {file}, which could not be read: {why}. "
            "Repair the file, or run check with a Python that is new enough for its syntax."
        )
    return 0
