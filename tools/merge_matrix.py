"""Takes the results of runs made elsewhere into this checkout.

    python tools/merge_matrix.py runs/*/version_matrix.yaml

Each argument is a copy of the matrix, with the `results` that `ascend-compat matrix --run` put beside it.
The exit status is 1 if a pair lost a pass or its `bridged` status; the results are merged all the same.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from ascend_compat.errors import CompatError
from ascend_compat.matrix.cells import load_cells
from ascend_compat.matrix.pages import redraw
from ascend_compat.matrix.store import editing, find_row, write_results
from ascend_compat.resolve.locate import data_path
from ascend_compat.resolve.matrix import beside_results, load_matrix
from ascend_compat.resolve.results import results_file
from ascend_compat.support.assessment import Assessment


def merge(file: Path, copies: Sequence[Path]) -> list[str]:
    """Returns the regressions."""
    ours, before = load_matrix(file), {cell.name: cell for cell in load_cells(file)}
    # Every copy holds every pair, and only the one that ran a pair has anything new to say of it.
    new = {
        pair: results
        for theirs in map(load_matrix, copies)
        for pair in theirs.pairs
        if (results := theirs.results(*pair)) != ours.results(*pair)
    }
    with editing(file) as document:
        for plugin, vllm in new:
            if plugin not in document["plugins"] or vllm not in document["vllm"]:
                raise CompatError(f"{file} lacks {plugin} or {vllm}. Run tools/refresh_matrix.py first.")
            find_row(document, plugin, vllm)
    for pair, results in new.items():
        write_results(results_file(file.parent, *pair), results)
    redraw(file)
    changed = (cell for cell in load_cells(file) if cell.name in before)
    return [f"{cell.name}: {loss}" for cell in changed for loss in _losses(before[cell.name], cell)]


def _losses(old: Assessment, new: Assessment) -> list[str]:
    lost = [id for id, result in old.features.items() if result == "same" != new.features[id]]
    return [f"{id} no longer passes" for id in lost] + ["no longer bridged"] * (
        old.status == "bridged" != new.status
    )


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Merge the results of runs made elsewhere.")
    parser.add_argument("copies", nargs="+", type=Path, metavar="COPY")
    parser.add_argument("--into", type=Path, default=data_path("version_matrix.yaml"))
    args = parser.parse_args(argv)
    try:
        regressions = merge(beside_results(args.into), args.copies)
    except CompatError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print("\n".join(regressions) or "No regressions.")
    return int(bool(regressions))


if __name__ == "__main__":
    sys.exit(main())
