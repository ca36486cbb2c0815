"""Pairs in which a side is a commit. They have no row: their results say what the matrix would."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ascend_compat.errors import CompatError
from ascend_compat.resolve.identify import Install, identify, parse
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.matrix import Matrix
from ascend_compat.resolve.selection import is_native
from ascend_compat.sources import Source, obtain
from ascend_compat.support.assessment import Assessment


def is_commit(key: str) -> bool:
    return bool(re.fullmatch(r"g[0-9a-f]{9}", key))


def keys_of(specs: Sequence[str], package: str, sources: dict[str, Source]) -> list[str]:
    """What the matrix calls each. The trees of those that are given as `DIR@GITREF` go into `sources`."""
    keys = []
    for spec in specs:
        if parse(spec) or is_commit(spec) or not ("@" in spec or Path(spec).exists()):
            keys.append(spec)
            continue
        source = obtain(spec, package)
        if not (key := identify(source.package_dir).key):
            raise CompatError(f"{source.label} is neither a release nor a commit. Give DIR@GITREF.")
        keys.append(key)
        sources.update({key: source} if is_commit(key) else {})
    return keys


def recorded(matrix: Matrix, catalogue: Sequence[Entry]) -> Iterator[Assessment]:
    """With the shims that they were run with: only the trees could tell whether a new one applies."""
    for file in sorted(matrix.folder.glob("results/*/*.json")) if matrix.folder else ():
        keys = file.parent.name, file.stem
        if any(map(is_commit, keys)) and (results := matrix.results(*keys)).trees:
            facts = results.trees
            plugin = _install("vllm_ascend", keys[0], facts["plugin"], facts["written_for"], facts["pin"])
            vllm = _install("vllm", keys[1], facts["vllm"], None, None)
            shims = tuple(entry for entry in catalogue if entry.id in results.shims)
            yield Assessment(vllm, plugin, shims, vllm.release, is_native(vllm, plugin), matrix, True)


def _install(package: str, key: str, code: str | None, written_for: str | None, pin: str | None) -> Install:
    release, commit = (None, key[1:]) if is_commit(key) else (key, None)
    return Install(
        Path(package), key, release, commit, not commit, "matrix", written_for, pin, code=code or ""
    )
