"""The releases and pairs of `version_matrix.yaml`."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ascend_compat.resolve import index
from ascend_compat.resolve.locate import data_path
from ascend_compat.resolve.results import Results, read_results, results_file


class Release(NamedTuple):
    version: str
    commits: tuple[str, ...]  # a release's wheel and sdist are sometimes built from different commits
    code: tuple[str, ...]  # see evidence.fingerprint
    vllm: str | None = None  # for a plugin: the release it was written for
    pin: str | None = None  # for a plugin: the commit on vLLM main that it was written for
    patch_of: str | None = None  # for vLLM: the release it adds only fixes to
    torch: str | None = None
    torch_npu: str | None = None  # this and the rest: for a plugin
    cann: str | None = None
    python: str | None = None  # a specifier, such as ">=3.10,<3.13"
    sketch: str | None = None  # see evidence.sketch


class Pair(NamedTuple):
    """What people write of a pair."""

    plugin: str
    vllm: str
    reason: str | None = None  # this and `broken`: as a maintainer wrote them
    broken: tuple[str, ...] = ()


@dataclass(repr=False)
class Matrix:
    """The releases, and the pairs that people have listed."""

    vllm: Mapping[str, Release]
    plugins: Mapping[str, Release]
    pairs: Mapping[tuple[str, str], Pair]
    # The commits of vLLM main that the plugin has pinned, with the releases it supported beside each.
    pins: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    folder: Path | None = field(default=None, compare=False)  # where `results` is
    # The results in a file of the first schema. A file in `results` is newer, and wins.
    embedded: Mapping[tuple[str, str], Results] = field(default_factory=dict)
    assessed: dict[tuple[str, str], Any] = field(default_factory=dict, compare=False, init=False)

    def results(self, plugin: str, vllm: str) -> Results:
        stored = read_results(results_file(self.folder, plugin, vllm)) if self.folder else None
        return stored or self.embedded.get((plugin, vllm)) or Results()


def load_matrix(file: Path | None = None) -> Matrix:
    """Our own comes from the index while that is current: parsing YAML would be a third of a launch."""
    own = data_path("version_matrix.yaml")
    current = "" if file else stamp(own)
    if not file and (document := index.recall(own, current)):
        return _matrix(document, beside_results(own).parent, {})
    from ascend_compat.resolve.matrix_file import read_document

    document, embedded = read_document(file or own)
    if not (file or embedded):
        index.store(own, current, document)
    return _matrix(document, beside_results(file or own).parent, embedded)


def stamp(file: Path) -> str:
    return f"{zlib.crc32(file.read_bytes()):08x}" if file.is_file() else ""


def beside_results(file: Path) -> Path:
    """The path of the matrix that has `results/` beside it: a link's target, unless the link has its own."""
    return file.resolve() if file.is_symlink() and not file.with_name("results").is_dir() else file


def _matrix(document: dict[str, Any], folder: Path, embedded: Mapping[tuple[str, str], Results]) -> Matrix:
    """`document` has passed `matrix_file.validate`."""
    vllm, plugins = (
        {name: _release(name, **row) for name, row in document[section].items()}
        for section in ("vllm", "plugins")
    )
    pairs = {
        (row["plugin"], row["vllm"]): Pair(**{**row, "broken": tuple(row.get("broken") or ())})
        for row in document["pairs"]
    }
    pins = {commit: tuple(releases or ()) for commit, releases in (document.get("pins") or {}).items()}
    return Matrix(vllm, plugins, pairs, pins, folder, embedded)


def _release(
    name: str, commits: list[str] | None = None, code: list[str] | None = None, **facts: str
) -> Release:
    return Release(name, tuple(commits or ()), tuple(code or ()), **facts)
