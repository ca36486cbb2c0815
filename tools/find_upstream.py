"""Name the commits of vLLM main at which each shim's probes began or ceased to hold.

    python tools/find_upstream.py PATH/TO/VLLM_CLONE [ID ...]

Without ids it takes the shims that have no `upstream_pr`. A probe may only date a change, so read the commit
before you copy its number into the shim.
"""

from __future__ import annotations

import argparse
import subprocess

from vllm_history import History

from ascend_compat.resolve.catalogue import load_catalogue


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone")
    parser.add_argument("ids", nargs="*", metavar="ID")
    parser.add_argument("--branch", default="main")
    args = parser.parse_args()
    try:
        history = History(args.clone, args.branch)
    except subprocess.CalledProcessError:
        parser.error(f"{args.clone} is not a clone of vLLM with a branch {args.branch}")
    for entry in load_catalogue():
        if entry.id in args.ids if args.ids else not entry.shim.upstream_pr:
            turns = list(history.turns(entry.shim.vllm_probes))
            print(f"{entry.id}: {entry.summary}", *(turns or ["not in this history"]), sep="\n    ")


if __name__ == "__main__":
    main()
