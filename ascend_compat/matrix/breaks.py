"""The breaks of a pair that no shim covers, each under the feature whose code it lies in."""

from __future__ import annotations

from ascend_compat import check
from ascend_compat.matrix.record import brief
from ascend_compat.sources import Source, obtain


def uncovered(plugin: str | Source, old: str, new: str | Source) -> dict[str, str]:
    """The first finding of each feature. One in code that all features share stands under its function."""
    report = check.run(obtain(plugin, "vllm_ascend"), obtain(old, "vllm"), obtain(new, "vllm"))
    found = {} if report.complete else {"code that check could not read": report.unreadable[0][0]}
    for finding in report.uncovered:
        found.setdefault(next(iter(finding.features), finding.site), brief(finding.message))
    return dict(sorted(found.items()))
