"""Print the real tests that a change calls for.

    python tools/changed_proofs.py [BASE]          the proofs of the changed shims, one release's to a line
    python tools/changed_proofs.py --jobs [BASE]   the jobs of the proofs workflow, as JSON
    python tools/changed_proofs.py --jobs --all    the same, for every real test

BASE defaults to where this branch left main or, on main itself, to the commit before.
Uncommitted changes count. A comment, a docstring or a shim's `broken` is no change of behaviour.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterable
from itertools import groupby
from pathlib import Path

from ascend_compat.resolve.digest import digest

REAL = Path("tests/real")
PROOFS = REAL / "shims"
#: What every proof runs through. A change here calls for all the real tests.
ENGINE = [
    *(Path("ascend_compat", name) for name in ("apply", "declare", "resolve", "support", "verify")),
    *(REAL / name for name in ("conftest.py", "body.py", "harness.py", "pair.py", "servers.py")),
]


def git(*args: str) -> list[str]:
    done = subprocess.run(["git", *args], capture_output=True, text=True)
    return [] if done.returncode else done.stdout.splitlines()


def default_base() -> str:
    forks = (fork for main in ("origin/main", "main") for fork in git("merge-base", "HEAD", main))
    earlier = (fork for fork in forks if [fork] != git("rev-parse", "HEAD"))
    return next(earlier, "HEAD~1" if git("rev-parse", "--verify", "HEAD~1") else "HEAD")


def changed_files(base: str) -> set[Path]:
    """The files that differ from `base`. Python counts only if its `digest` differs."""
    names = git("diff", "--name-only", "--no-renames", base, "--")
    names += git("ls-files", "--others", "--exclude-standard")
    return {file for file in map(Path, names) if file.suffix != ".py" or _behaves_otherwise(file, base)}


def _behaves_otherwise(file: Path, base: str) -> bool:
    old = subprocess.run(["git", "show", f"{base}:{file}"], capture_output=True)
    if old.returncode or not file.exists():
        return True
    # In this folder `digest` finds no helper. `proofs_for` follows those.
    with tempfile.TemporaryDirectory() as folder:
        copy, digests = Path(folder, "shims/v/copy.py"), set()
        copy.parent.mkdir(parents=True)
        for content in (old.stdout, file.read_bytes()):
            copy.write_bytes(content)
            digests.add(digest(copy))
    return len(digests) > 1


def proofs_for(changed: Collection[Path]) -> list[Path]:
    """Of each shim that changed, or whose proof did, or a helper that either of them uses."""
    helpers = [file.stem for file in changed if file.parent in (Path("shims/shared"), PROOFS)]

    def is_touched(file: Path) -> bool:
        uses = (re.search(rf"\b{re.escape(name)}\b", file.read_text(encoding="utf-8")) for name in helpers)
        return file in changed or (file.exists() and any(uses))

    return [
        proof
        for proof in sorted(PROOFS.glob("v*/test_*.py"))
        if is_touched(proof) or is_touched(Path("shims", proof.parent.name, proof.name.removeprefix("test_")))
    ]


def all_tests() -> list[Path]:
    return sorted(REAL.rglob("test_*.py"))


def tests_for(changed: Collection[Path]) -> list[Path]:
    """The proofs. The other real tests try the package as a whole, so any change to code calls for them."""
    if any(file.is_relative_to(part) for file in changed for part in ENGINE):
        return all_tests()
    code = [file for file in changed if file.parts[0] in ("ascend_compat", "features") or file.parent == REAL]
    others = [file for file in all_tests() if not file.match("shims/v*/*")] if code else []
    return [*others, *proofs_for(changed)]


def jobs(files: Iterable[Path]) -> list[dict[str, object]]:
    """One for each release's proofs and for each other file: a runner's disk holds few versions of torch."""
    found = []
    for name, group in groupby(files, lambda file: file.stem if file.parent == REAL else file.parent.name):
        members = list(group)
        text = "".join(file.read_text(encoding="utf-8") for file in members)
        clones = "replay_proves" in text or "VLLM_CLONE" in text
        needs = {"clones": clones, "afd": "AFD_PLUGIN_CHECKOUT" in text}
        found.append({"name": name, "files": " ".join(map(str, members)), **needs})
    return found


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Print the real tests that a change calls for.")
    parser.add_argument("base", nargs="?", metavar="BASE")
    parser.add_argument("--jobs", action="store_true", help="print the jobs of the proofs workflow")
    parser.add_argument("--all", action="store_true", help="whatever has changed")
    parser.add_argument(
        "--most",
        type=int,
        metavar="N",
        help="only the N files of the newest releases. Names the rest on stderr",
    )
    args = parser.parse_args(argv)
    if args.all:
        files = all_tests()
    else:
        base = args.base or default_base()
        if not git("rev-parse", "--verify", f"{base}^{{commit}}"):
            sys.exit(f"git knows no commit {base} here. Run this in a clone, and fetch that commit first.")
        files = (tests_for if args.jobs else proofs_for)(changed_files(base))
    if args.most is not None and len(files) > args.most:
        files.sort(
            key=lambda file: [int(part) for part in re.findall(r"\d+", file.parent.name)], reverse=True
        )
        files, rest = files[: args.most], files[args.most :]
        heading = (
            f"NOT RUN HERE: {len(rest)} more files. The proofs workflow runs them, as does tools/test.sh."
        )
        print(heading, *rest, sep="\n  ", file=sys.stderr)
    if args.jobs:
        print(json.dumps(jobs(files)))
    else:
        sys.stdout.writelines(f"{job['files']}\n" for job in jobs(files))


if __name__ == "__main__":
    main()
