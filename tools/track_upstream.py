"""Takes the newest vllm-ascend to each later release of vLLM and then to main, with `new --prove`.

    python tools/track_upstream.py ../vllm > pull-request.md

Prints the description of a pull request. Run tools/refresh_matrix.py first, to learn of new releases.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from packaging.version import Version

from ascend_compat.cli import say
from ascend_compat.draft.plan import write
from ascend_compat.draft.proving import DEFAULT_LAUNCH, prove
from ascend_compat.draft.pull_request import as_markdown
from ascend_compat.draft.upgrade import upgrade_of
from ascend_compat.errors import CompatError
from ascend_compat.resolve.locate import data_path
from ascend_compat.resolve.matrix import load_matrix

LIMIT = 60_000  # GitHub refuses a description of over 65,536 characters


def track(main: str, root: Path) -> str:
    """Each step writes its shims, so the next drafts only for what has changed since."""
    matrix = load_matrix()
    plugin = max(matrix.plugins, key=Version)
    own = Version(str(matrix.plugins[plugin].vllm))
    # A release that has a row in the matrix has been taken care of.
    later = [name for name in matrix.vllm if Version(name) > own and (plugin, name) not in matrix.pairs]
    lines = []
    for vllm in (*sorted(later, key=Version), main):
        outcome = prove(upgrade_of(plugin, None, vllm), DEFAULT_LAUNCH, say=say)
        write(outcome.plan, root)
        lines += [*as_markdown(outcome), ""]
    text = "\n".join(lines)
    if len(text) > LIMIT:
        text = text[:LIMIT].rpartition("\n")[0] + "\n\nCut short. `ascend-compat check` lists the rest."
    return text


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Draft and prove the shims that the newest plugin lacks.")
    parser.add_argument("main", metavar="SRC", help="vLLM main: a checkout, or DIR@GITREF")
    try:
        print(track(parser.parse_args(argv).main, data_path("shims").parent))
    except CompatError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
