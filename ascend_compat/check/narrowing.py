"""Leaves out of a report what an earlier report had, and what the user has set aside."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

import msgspec

from ascend_compat.check.finding import Finding, Report
from ascend_compat.errors import CompatError
from ascend_compat.resolve.features import feature_files
from ascend_compat.switches import as_id


class _EarlierFinding(msgspec.Struct):
    kind: str
    symbol: str
    member: str | None
    file: str
    shim: str | None
    site: str | None = None


class _EarlierAddition(msgspec.Struct):
    symbol: str
    verdict: str


class _EarlierBranch(msgspec.Struct):
    site: str
    now: str


class Baseline(msgspec.Struct):
    """What `check --format json` printed earlier. Lines are not compared, since any edit moves them."""

    findings: list[_EarlierFinding]
    additions: list[_EarlierAddition] = []
    branches: list[_EarlierBranch] = []

    @classmethod
    def read(cls, file: Path) -> Baseline:
        try:
            return msgspec.convert(json.loads(file.read_bytes()), cls)
        except (ValueError, RecursionError) as error:
            raise CompatError(
                f"{file} is not a report of check: {error}. Make one with `check --format json > FILE`."
            ) from None

    def applied_to(self, report: Report) -> Report:
        """A break that had a shim then, and has none now, is new."""
        known = set(map(_identity, self.findings))
        known_as_open = {_identity(each) for each in self.findings if not each.shim}
        new = [
            each for each in report.findings if _identity(each) not in (known if each.shim else known_as_open)
        ]
        additions = {(each.symbol, each.verdict) for each in self.additions}
        branches = {(each.site, each.now) for each in self.branches}
        return replace(
            report,
            findings=tuple(new),
            in_baseline=len(report.findings) - len(new),
            additions=tuple(
                each for each in report.additions if (each.symbol, each.verdict.value) not in additions
            ),
            branches=tuple(each for each in report.branches if (each.site, each.now) not in branches),
        )


def _identity(finding: Finding | _EarlierFinding) -> tuple[object, ...]:
    return finding.kind, finding.symbol, finding.member, finding.file, finding.site


class Ignored:
    """The features, and the paths or patterns in a plugin, whose breaks the user does not want to see."""

    def __init__(self, names: Sequence[str], package_dir: Path) -> None:
        """Raise CompatError for a name that is no feature and matches no file."""
        self._features = {as_id(name) for name in names} & feature_files().keys()
        self._patterns = [_pattern(name, package_dir) for name in names if as_id(name) not in self._features]
        for pattern in self._patterns:
            files = (file.relative_to(package_dir.parent).as_posix() for file in package_dir.rglob("*.py"))
            if not any(_matches(file, pattern) for file in files):
                raise CompatError(
                    f"--ignore names no feature, and no file matches {pattern}. Give a feature such as "
                    f"v2-runner, or a path such as {package_dir.name}/worker."
                )

    def applied_to(self, report: Report) -> Report:
        """A break that stops every launch stays, wherever it lies."""
        kept = [each for each in report.findings if each.fatal or not self._has(each)]
        branches = [each for each in report.branches if not self._has_file(each.file)]
        return replace(
            report, findings=tuple(kept), set_aside=len(report.findings) - len(kept), branches=tuple(branches)
        )

    def _has(self, finding: Finding) -> bool:
        return self._has_file(finding.file) or not self._features.isdisjoint(finding.features)

    def _has_file(self, file: str) -> bool:
        return any(_matches(file, pattern) for pattern in self._patterns)


def _pattern(name: str, package_dir: Path) -> str:
    """Return the path as findings have it. It may be given from the package, from above it, or as on disk."""
    path = Path(name.strip())
    if path.exists() and path.resolve().is_relative_to(package_dir):
        path = path.resolve().relative_to(package_dir.parent)
    return (path if path.parts[:1] == (package_dir.name,) else package_dir.name / path).as_posix()


def _matches(file: str, pattern: str) -> bool:
    return fnmatchcase(file, pattern) or fnmatchcase(file, f"{pattern}/*")
