"""The breaks of a pair that no shim covers, each under the feature whose code it lies in."""

from __future__ import annotations

import re

from ascend_compat import check
from ascend_compat.matrix.record import brief
from ascend_compat.resolve.features import feature, feature_files
from ascend_compat.sources import obtain


def uncovered(plugin: str, old: str, new: str) -> dict[str, str]:
    """The first finding of each feature. One in code that all features share stands under its function."""
    report = check.run(obtain(plugin, "vllm_ascend"), obtain(old, "vllm"), obtain(new, "vllm"))
    found = {} if report.complete else {"code that check could not read": report.unreadable[0][0]}
    for finding in report.uncovered:
        found.setdefault(feature_of(finding.file) or finding.site, brief(finding.message))
    return dict(sorted(found.items()))


def feature_of(file: str) -> str | None:
    """The match nearest the root wins, so that a chip's or a runner's folder takes all that is in it."""
    patterns = {id: feature(id).code for id in feature_files()}
    matches = {
        id: found for id, pattern in patterns.items() if pattern and (found := re.search(pattern, file))
    }
    return min(matches, key=lambda id: (matches[id].start(), -matches[id].end()), default=None)
