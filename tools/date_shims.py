"""Write shims/pins.json: at which of the plugin's pins each shim's change is in vLLM.

    python tools/date_shims.py PATH/TO/VLLM_CLONE

A commit of the plugin's main has adapted to all that its pin has, so it gets no shim for that.
"""

from __future__ import annotations

import argparse
import json
import subprocess
from itertools import groupby

from vllm_history import History

from ascend_compat.resolve import pins
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.locate import data_path
from ascend_compat.resolve.matrix import load_matrix


def runs(answers: list[bool]) -> list[list[int]]:
    """The first and last place of each stretch of true answers."""
    stretches = (list(places) for holds, places in groupby(range(len(answers)), answers.__getitem__) if holds)
    return [[places[0], places[-1]] for places in stretches]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone")
    parser.add_argument("--branch", default="main")
    args = parser.parse_args()
    try:
        history = History(args.clone, args.branch)
    except subprocess.CalledProcessError:
        parser.error(f"{args.clone} is not a clone of vLLM with a branch {args.branch}")
    known = [pin for pin in load_matrix().pins if history.has(pin)]
    rows = []
    for entry in sorted(load_catalogue(), key=lambda entry: entry.id):
        if probes := entry.shim.vllm_probes:
            rows.append(f' "{entry.id}": {runs([history.hold_at(pin, probes) for pin in known])}')
    shims = ",\n".join(rows)  # one to a line, so that pull requests seldom conflict
    text = f'{{"pins": {json.dumps([pin[:12] for pin in known], indent=1)},\n"shims": {{\n{shims}\n}}}}\n'
    (data_path("shims") / pins.FILE).write_text(text, encoding="utf-8")
    print(f"Dated {len(rows)} shims at {len(known)} pins.")


if __name__ == "__main__":
    main()
