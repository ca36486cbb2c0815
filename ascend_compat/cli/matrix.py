"""`ascend-compat matrix`: show, export or run the matrix of versions."""

from __future__ import annotations

import argparse
import re
from itertools import product
from pathlib import Path
from typing import get_args

from ascend_compat.cli import print_json, show
from ascend_compat.declare.feature import Chip
from ascend_compat.errors import CompatError
from ascend_compat.files import write_whole
from ascend_compat.matrix import export
from ascend_compat.matrix.cells import load_cells
from ascend_compat.matrix.commits import is_commit, keys_of
from ascend_compat.matrix.junit import junit
from ascend_compat.matrix.pages import redraw
from ascend_compat.matrix.picture import draw
from ascend_compat.matrix.running import MatrixRun
from ascend_compat.matrix.tables import as_deployments, as_features, as_gains, as_supported
from ascend_compat.resolve.features import feature, provable
from ascend_compat.resolve.locate import data_path
from ascend_compat.resolve.matrix import beside_results
from ascend_compat.sources import Source
from ascend_compat.support.assessment import Assessment
from ascend_compat.verify.rehearsal.supported import TABLES

_EXPORTS = {"text": export.as_text, "markdown": export.as_markdown, "github": export.as_github}
_PAGES = {
    "svg": draw,
    "features": as_features,
    "models": as_gains,
    "supported": as_supported,
    "deployments": as_deployments,
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "SRC is a release number, or a commit as DIR@GITREF."
    for flag, project in (("--plugin", "vllm-ascend"), ("--vllm", "vLLM")):
        summary = f"only this {project}; may be repeated. Both flags together may name a new pair"
        parser.add_argument(flag, action="append", default=[], metavar="SRC", help=summary)
    parser.add_argument("--shard", type=_shard, metavar="K/N", help="only the Kth of N even shares")
    parser.add_argument("--format", choices=[*_EXPORTS, *_PAGES, "json"], default="text")
    parser.add_argument("--file", type=Path, help="a matrix other than this package's version_matrix.yaml")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--run", action="store_true", help="run what has no current pass, and record it")
    mode.add_argument("--recheck", action="store_true", help="run only `check`, and record what it finds")
    running = parser.add_argument_group("with --run")
    running.add_argument(
        "--scenario",
        action="append",
        choices=provable(),
        metavar="ID",
        help="a feature; may be repeated (default: all)",
    )
    running.add_argument(
        "--chip",
        type=str.upper,
        choices=get_args(Chip),
        help="run the features that list this chip, on it (default: each on its first chip)",
    )
    models = running.add_mutually_exclusive_group()
    models.add_argument(
        "--models",
        nargs="*",
        metavar="ARCHITECTURE",
        help="in place of the features, rehearse the models that the pair gains (default: all)",
    )
    models.add_argument(
        "--supported",
        nargs="*",
        metavar="ARCHITECTURE",
        help="in their place, rehearse the plugin's supported models in bfloat16 and float16 (default: all)",
    )
    models.add_argument(
        "--deployments",
        nargs="*",
        metavar="NAME",
        help="in their place, rehearse the plugin's own deployments, by name or by model (default: all)",
    )
    running.add_argument("--force", action="store_true", help="run what has passed, too")
    running.add_argument("--junit", type=Path, metavar="FILE", help="write the results as JUnit XML")


def _shard(text: str) -> slice:
    found = re.fullmatch(r"(\d+)/(\d+)", text.strip())
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is not K/N with K from 1 to N, such as 2/4")
    return slice(int(found[1]) - 1, None, int(found[2]))


def _check_flags(args: argparse.Namespace) -> None:
    names = ("scenario", "chip", "models", "supported", "deployments", "force", "junit")
    given = [f"--{name}" for name in names if getattr(args, name) not in (None, False)]
    if given and not args.run:
        raise CompatError(f"{given[0]} belongs to a run. Add --run.")
    if args.chip and (args.models, args.supported, args.deployments) != (None, None, None):
        raise CompatError("--chip chooses the chip for features, not for models. Leave it out.")
    for id in args.scenario or ():
        if args.chip and args.chip not in (chips := feature(id).chips):
            raise CompatError(f"{id} is not proved on the {args.chip}. Use --chip {' or '.join(chips)}.")


def run(args: argparse.Namespace) -> int:
    _check_flags(args)
    file = beside_results(args.file or data_path("version_matrix.yaml"))
    commits: dict[str, Source] = {}
    plugins, releases = keys_of(args.plugin, "vllm_ascend", commits), keys_of(args.vllm, "vllm", commits)
    cells = load_cells(file, plugins, releases)
    progress = MatrixRun(file, commits, args.chip) if args.run or args.recheck else None
    if progress:  # a commit can be run only if it is given as a tree
        cells = [cell for cell in cells if not cell.trees]
        named = (pair for pair in product(plugins, releases) if any(map(is_commit, pair)))
        cells += [progress.assess(*pair) for pair in named if {*filter(is_commit, pair)} <= commits.keys()]
    if not cells and (args.plugin or args.vllm):
        raise CompatError(
            "the matrix has no such pair. Name a new one with one --plugin and its --vllm, "
            "and a commit to run as DIR@GITREF."
        )
    if args.supported is not None and not args.plugin:
        cells = [cell for cell in cells if cell.releases[0] in TABLES]
    if args.deployments is not None and not args.vllm:
        listed = [cell for cell in cells if cell.evidence.results.deployments]
        cells = [cell for cell in cells if not cell.native] if args.plugin and not listed else listed
    cells = cells[args.shard or slice(None)]
    status = 0
    if progress:
        cells, status = _run(args, progress, cells)
    if args.format == "json":
        print_json({"cells": [export.as_json(cell) for cell in cells]})
    elif args.format in _PAGES:
        show(_PAGES[args.format](cells), end="")
    else:
        show(_EXPORTS[args.format](cells))
    return status


def _run(
    args: argparse.Namespace, progress: MatrixRun, cells: list[Assessment]
) -> tuple[list[Assessment], int]:
    scenarios = args.scenario or [id for id in provable() if not args.chip or args.chip in feature(id).chips]

    def report() -> None:
        if args.junit:
            write_whole(args.junit, junit(cells, scenarios, progress))

    report()  # a path that cannot be written is better found now than in an hour
    for place, cell in enumerate(cells):
        try:
            if args.models is not None:
                progress.models(cell, args.models, args.force)
            elif args.supported is not None:
                progress.supported(cell, args.supported, args.force)
            elif args.deployments is not None:
                progress.deployments(cell, args.deployments, args.force)
            elif args.run:
                progress.pair(cell, scenarios, args.force)
            else:
                progress.check(cell)
            cells[place] = progress.assess(*cell.releases)
        finally:
            redraw(progress.file)
            report()
    failed = progress.faulty_deployments or any(not result.passed for result in progress.results.values())
    return cells, 2 if progress.troubles else int(failed)
