"""Checks the newest vllm-ascend against vLLM main and every later release, and drafts the missing shims.

    python tools/track_upstream.py ../vllm > pull-request.md

Prints the description of a pull request. Run tools/refresh_matrix.py first, to learn of new releases.
"""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from packaging.version import Version

from ascend_compat.check.render import as_markdown
from ascend_compat.draft.plan import plan, write
from ascend_compat.errors import CompatError
from ascend_compat.resolve.locate import data_path
from ascend_compat.resolve.matrix import load_matrix

LIMIT = 60_000  # GitHub refuses a description of over 65,536 characters


def track(main: str, root: Path) -> str:
    matrix = load_matrix()
    plugin = max(matrix.plugins, key=Version)
    own = Version(str(matrix.plugins[plugin].vllm))
    later = sorted((name for name in matrix.vllm if Version(name) > own), key=Version)
    # All are planned before any is written, since nothing can be checked once a draft is in shims/.
    plans = [plan(plugin, None, vllm) for vllm in (*later, main)]
    files, reports, seen = [], [], set[str]()
    for each in plans:
        written = write(replace(each, proposals=tuple(p for p in each.proposals if p.id not in seen)), root)
        seen.update(proposal.id for proposal in written)
        files += [f"- [{'x' if proposal.proved else ' '}] `{proposal.file}`" for proposal in written]
        reports += ["", *as_markdown(each.report)]
    heading = "Unticked shims lack a test or are drafts, which stop all loading: see docs/upgrading.md."
    text = "\n".join([heading if files else "No shim is missing.", "", *files, *reports])
    if len(text) > LIMIT:
        text = text[:LIMIT].rpartition("\n")[0] + "\n\nCut short. `ascend-compat check` lists the rest."
    return text


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Draft the shims that the newest plugin lacks.")
    parser.add_argument("main", metavar="SRC", help="vLLM main: a checkout, or DIR@GITREF")
    try:
        print(track(parser.parse_args(argv).main, data_path("shims").parent))
    except CompatError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
