"""Print the proofs that a change calls for, one file to a line: python tools/changed_proofs.py [BASE]

BASE defaults to where this branch left main or, on main itself, to the commit before.
Uncommitted changes count.
"""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

PROOFS = Path("tests/real/shims")


def git(*args: str) -> list[str]:
    done = subprocess.run(["git", *args], capture_output=True, text=True)
    return [] if done.returncode else done.stdout.splitlines()


def default_base() -> str:
    forks = (fork for main in ("origin/main", "main") for fork in git("merge-base", "HEAD", main))
    earlier = (fork for fork in forks if [fork] != git("rev-parse", "HEAD"))
    return next(earlier, "HEAD~1" if git("rev-parse", "--verify", "HEAD~1") else "HEAD")


def proofs_for(changed: Iterable[Path]) -> list[Path]:
    """Of each shim that changed, or whose proof did, or a helper that either of them uses."""
    proofs = {shim: PROOFS / shim.parent.name / f"test_{shim.name}" for shim in Path("shims").glob("v*/*.py")}
    files = {file for file in changed if file.suffix == ".py"}
    helpers = [file.stem for file in files if file.parent in (Path("shims/shared"), PROOFS)]

    def is_touched(file: Path) -> bool:
        uses = (re.search(rf"\b{name}\b", file.read_text(encoding="utf-8")) for name in helpers)
        return file in files or (file.exists() and any(uses))

    return sorted(proof for shim, proof in proofs.items() if is_touched(shim) or is_touched(proof))


def main(base: str | None = None) -> None:
    base = base or default_base()
    if not git("rev-parse", "--verify", f"{base}^{{commit}}"):
        sys.exit(f"git knows no commit {base} here. Run this in a clone, and fetch that commit first.")
    changed = git("diff", "--name-only", base, "--") + git("ls-files", "--others", "--exclude-standard")
    sys.stdout.writelines(f"{proof}\n" for proof in proofs_for(map(Path, changed)))


if __name__ == "__main__":
    main(*sys.argv[1:2])
