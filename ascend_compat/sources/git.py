"""Reads a git checkout without changing it."""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path

from ascend_compat.errors import CompatError
from ascend_compat.sources.layout import NOT_PACKAGES
from ascend_compat.sources.source import Git

_METADATA = re.compile(
    r"pyproject\.toml|setup\.py|PKG-INFO|Dockerfile|requirements[^/]*(/.*)?\.txt"
    r"|\.github/(vllm-.*\.commit|workflows/.*test.*\.ya?ml)"
)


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


def export(git: Git, package: str, folder: Path) -> Path:
    """An archive of the commit's package and metadata. A data file that the clone lacks is left out."""
    paths = _needed(_output(git, "ls-tree", "-r", "-z", "--name-only", git.commit).split("\0"), package)
    if run(git.directory, "config", "--get-regexp", r"remote\..*\.promisor").stdout:
        # A partial clone fetches what a diff needs in one request, and what an archive needs file by file.
        empty = _output(git, "hash-object", "-t", "tree", os.devnull).strip()
        _output(git, "diff", "--shortstat", empty, git.commit, "--", *paths)
    listing = _output(git, "ls-tree", "-r", "-z", "--long", git.commit, "--", *paths)
    lacking = re.findall(r" BAD\t([^\0]+)", listing)
    if code := [name for name in lacking if name.endswith(".py")]:
        raise CompatError(
            f"cannot read commit {git.commit[:9]} of {git.directory}: it lacks {code[0]}. Clone it again."
        )
    paths = [*(f":(literal){path}" for path in paths), *(f":(exclude,literal){name}" for name in lacking)]
    archive = folder / "commit.tar.gz"
    # Without --worktree-attributes git reads the whole tree, and a partial clone fetches it.
    options = ["--format=tar.gz", "-0", "--prefix=checkout/", "--worktree-attributes", "-o", str(archive)]
    _output(git, "archive", *options, git.commit, *paths)
    return archive


def _needed(files: list[str], package: str) -> list[str]:
    """Nothing, which to git means all, if the package is not in a folder of its own."""
    packages = {found[1] for file in files if (found := re.fullmatch(r"((?:src/)?\w+)/__init__\.py", file))}
    packages = packages & {package, f"src/{package}"} or packages - NOT_PACKAGES
    if not packages or "__init__.py" in files:
        return []
    return [*sorted(packages), *filter(_METADATA.fullmatch, files)]


def _output(git: Git, *args: str) -> str:
    result = run(git.directory, *args)
    if result.returncode:
        raise CompatError(f"cannot read commit {git.commit[:9]} of {git.directory}: {result.stderr.strip()}")
    return result.stdout


def ancestor(at: Git | None, commit: str | None) -> str | None:
    """Return a commit as DIR@GITREF, if the checkout has it in the history that leads to `at`."""
    if at and commit and not run(at.directory, "merge-base", "--is-ancestor", commit, at.commit).returncode:
        return f"{at.directory}@{commit}"
    return None
