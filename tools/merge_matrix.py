"""Takes the results of runs made elsewhere into version_matrix.yaml.

    python tools/merge_matrix.py results/*/version_matrix.yaml

Each argument is a copy of the file that `ascend-compat matrix --run` has recorded into. The exit status is 1
if a pair lost a pass or its `bridged` status; the results are merged all the same.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from ascend_compat.errors import CompatError
from ascend_compat.matrix.derive import Selector, derive
from ascend_compat.matrix.store import RECORDED, Row, editing, find_row
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.locate import data_path
from ascend_compat.resolve.matrix import load_matrix, read_document


def merge(file: Path, copies: Sequence[Path]) -> list[str]:
    """Returns the regressions."""
    select = Selector(load_matrix(file), load_catalogue())
    rows = [row for copy in copies for row in read_document(copy)[0]["pairs"]]
    with editing(file) as document:
        before = {(row["plugin"], row["vllm"]): dict(row) for row in document["pairs"]}
        regressions = []
        for theirs in rows:
            plugin, vllm = key = theirs["plugin"], theirs["vllm"]
            # Every copy holds every pair, and only the one that ran a pair has anything new to say of it.
            if key in before and _recorded(theirs) == _recorded(before[key]):
                continue
            if plugin not in document["plugins"] or vllm not in document["vllm"]:
                raise CompatError(f"{file} lacks {plugin} or {vllm}. Run tools/refresh_matrix.py first.")
            row = find_row(document, plugin, vllm)
            for name in RECORDED:
                row.pop(name, None)
            row.update(_recorded(theirs))
            derive(row, select(plugin, vllm))
            regressions += [f"{plugin} on {vllm}: {loss}" for loss in _losses(before.get(key, {}), row)]
    return regressions


def _recorded(row: Row) -> Row:
    return {name: row[name] for name in RECORDED if name in row}


def _losses(old: Row, new: Row) -> list[str]:
    passed = [name for name, result in old.get("scenarios", {}).items() if result]
    losses = [f"{name} no longer passes" for name in passed if new.get("scenarios", {}).get(name) is False]
    return losses + ["no longer bridged"] * (old.get("status") == "bridged" != new["status"])


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Merge the results of runs made elsewhere.")
    parser.add_argument("copies", nargs="+", type=Path, metavar="COPY")
    parser.add_argument("--into", type=Path, default=data_path("version_matrix.yaml"))
    args = parser.parse_args(argv)
    try:
        regressions = merge(args.into, args.copies)
    except CompatError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print("\n".join(regressions) or "No regressions.")
    return int(bool(regressions))


if __name__ == "__main__":
    sys.exit(main())
