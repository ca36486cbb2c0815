"""Reads a git checkout without changing it."""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path

from ascend_compat.errors import CompatError
from ascend_compat.sources.source import Git


def run(directory: Path, *args: str) -> subprocess.CompletedProcess[str]:
    # Inside a git hook these would send every command to the hook's repository.
    env = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    command = ["git", "-C", str(directory), *args]
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace", env=env)
    except FileNotFoundError:
        return subprocess.CompletedProcess(command, 127, "", "git is not installed")


def head(directory: Path) -> Git | None:
    """The commit checked out in `directory`, if that is the top of a checkout."""
    if not (directory / ".git").exists():
        return None
    result = run(directory, "rev-parse", "--verify", "HEAD")
    return None if result.returncode else Git(directory, result.stdout.strip())


def resolve(directory: Path, ref: str) -> Git:
    repository = run(directory, "rev-parse", "--absolute-git-dir")
    if repository.returncode:
        raise CompatError(f"cannot read {ref!r} from {directory}: {repository.stderr.strip()}")
    result = run(directory, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if result.returncode:
        raise CompatError(
            f"{directory} has no commit, branch or tag called {ref!r}. "
            "Check the spelling, or run `git fetch --tags` there (with --unshallow in a shallow clone)."
        )
    top = run(directory, "rev-parse", "--show-toplevel").stdout.strip()  # none in a bare repository
    return Git(Path(top or repository.stdout.strip()), result.stdout.strip())


def describe(git: Git) -> str:
    """A version for the commit: its tag, or else a development version whose hash is what counts."""
    described = run(git.directory, "describe", "--tags", "--long", "--match", "v[0-9]*", git.commit).stdout
    found = re.match(r"v(\d[\w.]*)-(\d+)-g", described)
    if found and found[2] == "0":
        return found[1]
    base, distance = (found[1], found[2]) if found and "dev" not in found[1] else ("0.1", "1")
    return f"{base}.dev{distance}+g{git.commit[:9]}"


def export(git: Git, folder: Path) -> Path:
    archive = folder / "commit.tar.gz"
    result = run(
        git.directory,
        "archive",
        "--format=tar.gz",
        "-0",
        "--prefix=checkout/",
        "-o",
        str(archive),
        git.commit,
    )
    if result.returncode:
        raise CompatError(f"cannot read commit {git.commit[:9]} of {git.directory}: {result.stderr.strip()}")
    return archive
