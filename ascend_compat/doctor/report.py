"""Gathers the facts of `doctor` and `status()`."""

from __future__ import annotations

from dataclasses import dataclass

from ascend_compat.resolve.identify import Install, identify
from ascend_compat.resolve.locate import find_package
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.status import assess, skipped


@dataclass(frozen=True)
class Problem:
    code: str
    message: str
    fix: str


@dataclass(frozen=True)
class Status:
    vllm: Install | None
    plugin: Install | None
    status: str
    shims: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()


def status() -> Status:
    """What is installed and whether it will work, without importing it."""
    matrix = load_matrix()
    vllm, plugin = (
        identify(path, matrix) if path and (path / "__init__.py").is_file() else None
        for path in map(find_package, ("vllm", "vllm_ascend"))
    )
    if not (vllm and plugin):
        return Status(vllm, plugin, "broken-install")
    pair = assess(vllm, plugin, matrix, skip=skipped())
    return Status(pair.vllm, plugin, pair.status, tuple(entry.id for entry in pair.shims), pair.broken)
