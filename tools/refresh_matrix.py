"""Adds newly published releases of vLLM and vllm-ascend to version_matrix.yaml and to `doctor`'s record.

    python tools/refresh_matrix.py [--all-stacks]

A fact that the matrix already has is never replaced, so a correction made by hand stays.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Any

import stacks
from packaging.requirements import Requirement
from packaging.version import Version
from plugin_tables import stated_by

from ascend_compat.errors import CompatError
from ascend_compat.matrix.pages import redraw
from ascend_compat.matrix.store import Row, editing, find_row
from ascend_compat.resolve import evidence
from ascend_compat.resolve.locate import data_path
from ascend_compat.resolve.matrix_file import read_document
from ascend_compat.sources import archive, index, obtain

OLDEST = "0.10.0"  # with its release candidates


def refresh(file: Path) -> list[str]:
    """Returns the releases that were added or completed."""
    known, _ = read_document(file)
    vllm = {name: _code_facts(name, "vllm") for name in _wanted("vllm", known["vllm"], "torch")}
    plugins = {}
    table: dict[str, Row] = {}
    for name in reversed(_wanted("vllm-ascend", known["plugins"], "cann")):  # later docs correct earlier ones
        plugins[name] = _plugin_facts(name, table)
    with editing(file) as document:
        for name, facts in vllm.items():
            _add_vllm(document, name, facts)
        for name, facts in reversed(plugins.items()):
            _add_plugin(document, name, facts)
    return [*(f"vllm {name}" for name in vllm), *(f"vllm-ascend {name}" for name in plugins)]


def _wanted(project: str, known: dict[str, Row], fact: str) -> list[str]:
    return [
        str(version)
        for version in index.published(project)
        if version.release >= Version(OLDEST).release
        and not (version.local or version.is_devrelease or (project == "vllm" and version.is_prerelease))
        and fact not in known.get(str(version), ())
    ]


def _code_facts(name: str, package: str) -> Row:
    """A wheel may lack files of the sdist, or come from another commit. Users have either."""
    source = obtain(name, package)
    with tempfile.TemporaryDirectory() as scratch:
        wheel = index.download(package.replace("_", "-"), Version(name), Path(scratch), wheel=True)
        trees = [source.package_dir, archive.unpack(wheel, package, Path(scratch), wheel.name) / package]
        if evidence.gated_releases(trees[0]) != evidence.gated_releases(trees[1]):
            del trees[0]  # written for another vLLM, so it is not this release
        commits = filter(None, (evidence.build_labels(tree).commit for tree in trees))
        code = map(evidence.fingerprint, trees)
        facts: Row = {"commits": list(dict.fromkeys(commits)), "code": list(dict.fromkeys(code))}
        if package == "vllm_ascend":
            facts["sketch"] = evidence.sketch(trees[0])
    for requirement in map(Requirement, source.requires):
        name = requirement.name.replace("-", "_")
        if name in ("torch", "torch_npu") and requirement.specifier:
            facts.setdefault(name, min((each.version for each in requirement.specifier), key=Version))
    return facts


def _plugin_facts(name: str, table: dict[str, Row]) -> Row:
    with tempfile.TemporaryDirectory() as scratch:
        sdist = index.download("vllm-ascend", Version(name), Path(scratch))
        top = archive.extract(sdist, Path(scratch, "all"), sdist.name, skip=frozenset({"csrc", "tests"}))
        stated, (_, pin) = stated_by(name, top, table), evidence.pin_files(top / "vllm_ascend")
    facts = {"vllm": stated["vllm"], **_code_facts(name, "vllm_ascend"), "pin": pin, **stated}
    return {key: value for key, value in facts.items() if value is not None}


def _add_vllm(document: dict[str, Any], name: str, facts: Row) -> None:
    releases = document["vllm"]
    if name not in releases:
        if first := _first_of_series(name, releases):
            facts["patch_of"] = first
        # Its users are those of the newest plugin written for an earlier vLLM.
        earlier = [key for key, row in document["plugins"].items() if Version(row["vllm"]) < Version(name)]
        if earlier:
            find_row(document, max(earlier, key=Version), name)
    releases[name] = {**facts, **releases.get(name, {})}


def _first_of_series(name: str, releases: dict[str, Row]) -> str | None:
    series = Version(name).release[:2]
    earlier = [key for key in releases if Version(key).release[:2] == series and Version(key) < Version(name)]
    return min(earlier, key=Version, default=None)


def _add_plugin(document: dict[str, Any], name: str, facts: Row) -> None:
    new = name not in document["plugins"]
    row = document["plugins"][name] = {**facts, **document["plugins"].get(name, {})}
    if row.get("vllm") not in document["vllm"]:
        raise CompatError(
            f"vllm-ascend {name} is written for vLLM {row.get('vllm')}, which the index does not have. "
            f"Add `{name}: {{vllm: RELEASE}}` under `plugins` and run this again."
        )
    if "pin" in row:
        document.setdefault("pins", {}).setdefault(row["pin"], [row["vllm"]])
    if new:
        find_row(document, name, row["vllm"])


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Add newly published releases to the matrix.")
    parser.add_argument("file", nargs="?", type=Path, default=data_path("version_matrix.yaml"))
    parser.add_argument("--all-stacks", action="store_true", help="make `doctor`'s record anew")
    args = parser.parse_args(argv)
    try:
        print("\n".join(refresh(args.file)) or "No new releases.")
        redraw(args.file)
        if args.file == data_path("version_matrix.yaml"):
            stacks.update(anew=args.all_stacks)
    except CompatError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
