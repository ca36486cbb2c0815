"""What a tree says about itself: its git commit, version labels and code."""

from __future__ import annotations

import os
import re
import zlib
from pathlib import Path
from string import ascii_letters
from typing import NamedTuple

from ascend_compat.resolve.locate import read_text

# Written or vendored at build time, so they differ between a wheel, an sdist and a checkout of one commit.
GENERATED = {
    "__pycache__",
    "_build_info.py",
    "_cann_ops_custom",
    "_version.py",
    "grpc",
    "third_party",
    "vllm_flash_attn",
}
PIN_FILES = (".github/vllm-release-tag.commit", ".github/vllm-main-verified.commit")
_BUCKETS = 128


def fingerprint(package_dir: Path) -> str:
    """A digest of the names and sizes of a package's Python files; reading them would slow the launch."""
    files = _names_and_sizes(package_dir)
    return f"{len(files)}-{zlib.crc32(os.fsencode(' '.join(sorted(files)))):08x}"


def sketch(package_dir: Path) -> str:
    """A MinHash of the same: two sketches agree in about the share of files that their trees share."""
    least: dict[int, int] = {}
    for file in _names_and_sizes(package_dir):
        rank, bucket = divmod(zlib.crc32(os.fsencode(file)), _BUCKETS)
        least[bucket] = min(rank, least.get(bucket, rank))
    return "".join(ascii_letters[least[each] % 52] if each in least else "_" for each in range(_BUCKETS))


def likeness(one: str, other: str) -> float:
    """Of two sketches, from 0 to 1."""
    agree = [a == b for a, b in zip(one, other, strict=False) if a + b != "__"]
    return sum(agree) / max(len(agree), 1)


def _names_and_sizes(package_dir: Path) -> list[str]:
    files = []
    folders = [(str(package_dir), "")]
    for folder, prefix in folders:
        handle = os.open(folder, os.O_RDONLY)  # spares each `stat` the walk from the root
        try:
            for entry in os.scandir(handle):
                if (name := entry.name) in GENERATED:
                    continue
                if name[-3:] == ".py" and entry.is_file():
                    files.append(f"{prefix}{name} {entry.stat().st_size}")
                elif entry.is_dir() and name.isidentifier() and not _loops(entry, folder):
                    folders.append((f"{folder}/{name}", f"{prefix}{name}/"))
        finally:
            os.close(handle)
    return files


def _loops(entry: os.DirEntry[str], folder: str) -> bool:
    """Whether it is a link to a folder that was passed on the way here."""
    if not entry.is_symlink():
        return False
    return any(Path(folder, entry.name).samefile(above) for above in (Path(folder), *Path(folder).parents))


def git_head(checkout: Path) -> str | None:
    """The commit that is checked out, read from git's files: images often lack git itself."""
    git = checkout / ".git"
    if git.is_file():  # a worktree or submodule
        git = checkout / read_text(git).removeprefix("gitdir:").strip()
    head = read_text(git / "HEAD").strip()
    if head.startswith("ref:"):
        ref = head.removeprefix("ref:").strip()
        common = git / read_text(git / "commondir").strip()
        packed = re.search(rf"^(\w+) {re.escape(ref)}$", read_text(common / "packed-refs"), re.MULTILINE)
        head = read_text(common / ref).strip() or (packed[1] if packed else "")
    return head if re.fullmatch(r"[0-9a-f]{40,64}", head) else None


class Labels(NamedTuple):
    version: str | None
    commit: str | None


def build_labels(package_dir: Path) -> Labels:
    """The version and the commit in `_version.py`."""
    text = read_text(package_dir / "_version.py")
    version = re.search(r"""^(?:__version__|version)\b[^'"\n]*['"]([^'"\n]+)""", text, re.MULTILINE)
    commit = re.search(r"""^__commit_id__\b[^'"\n]*['"]g?([0-9a-f]+)['"]""", text, re.MULTILINE)
    return Labels(version[1] if version else None, commit[1] if commit else None)


def metadata_version(package_dir: Path) -> str | None:
    """The version in the metadata beside a package, whatever its distribution is called."""
    from ascend_compat.resolve.distributions import claiming

    return next((info.field("Version") for info in claiming(package_dir.name, [package_dir.parent])), None)


def commit_in(version: str) -> str | None:
    """The hash that setuptools-scm puts in a local version label."""
    found = re.search(r"(?:^|\.)g([0-9a-f]{4,40})(?:\.|$)", version.partition("+")[2])
    return found[1] if found else None


def same_commit(one: str | None, other: str | None) -> bool:
    return bool(one and other and (one.startswith(other) or other.startswith(one)))


def pin_files(package_dir: Path) -> tuple[str | None, str | None]:
    """The vLLM release and the main commit that a plugin checkout says it is written for."""
    root = package_dir.parent
    tag, commit = (read_text(root / file).strip() for file in PIN_FILES)
    if not commit:  # before it had those files, its workflows named the commit
        workflows = "".join(map(read_text, sorted(root.glob(".github/workflows/*test*.y*ml"))))
        commit = next(iter(re.findall(r"vllm_version: \[([0-9a-f]{40})\b", workflows)), "")
    image = re.search(r"^ARG VLLM_TAG=(v[\d.]+)", read_text(root / "Dockerfile"), re.MULTILINE)
    return (tag or (image[1] if image else "")).removeprefix("v") or None, commit or None


def gated_releases(package_dir: Path) -> set[str]:
    """The vLLM releases that a plugin's code asks `vllm_version_is` about."""
    gate = re.compile(r"""vllm_version_is\(\s*['"]v?(\d+(?:\.\d+)+)['"]""")
    return {release for file in package_dir.rglob("*.py") for release in gate.findall(read_text(file))}
