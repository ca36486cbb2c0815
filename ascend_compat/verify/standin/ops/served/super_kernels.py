"""CANN can merge the kernels of a captured graph. The trace shows only that it was asked to."""

from __future__ import annotations

from ... import trace
from ...graphs import NPUGraph


def _optimize(graph: NPUGraph, **options: object) -> None:
    trace.record("graph.super_kernel_optimize", **options)


NPUGraph.super_kernel_optimize = _optimize  # type: ignore[attr-defined]
