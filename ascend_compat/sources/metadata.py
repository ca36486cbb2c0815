"""A project's version, requirements and entry points, read without running its build."""

from __future__ import annotations

import ast
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

from ascend_compat.errors import CompatError
from ascend_compat.resolve.distributions import UNKNOWN, Distribution, claiming
from ascend_compat.resolve.evidence import build_labels
from ascend_compat.resolve.locate import read_text
from ascend_compat.sources.layout import project_dir

# vLLM publishes its CUDA build's list, which includes common.txt and pins torch.
_REQUIREMENTS = ("requirements/cuda.txt", "requirements/common.txt", "requirements.txt")


class Metadata(NamedTuple):
    version: str
    requires: tuple[str, ...]
    entry_points: str


def read_metadata(package_dir: Path) -> Metadata:
    top = project_dir(package_dir)
    installed = claiming(package_dir.name, [package_dir.parent])
    info = next(
        (each for each in installed if each.field("Name")), Distribution(top)
    )  # an sdist has PKG-INFO
    requires = info.metadata.get_all("Requires-Dist") if info.field("Name") else None
    return Metadata(
        build_labels(package_dir).version or info.version,
        tuple(requires or _declared_requirements(top)),
        "".join(each.read_text("entry_points.txt") for each in installed[:1]) or _declared_entry_points(top),
    )


def project_name(top: Path) -> str | None:
    names = (Distribution(folder).field("Name") for folder in (top, *top.glob("*.dist-info")))
    return next(filter(None, names), None)


def write_dist_info(root: Path, package: str, metadata: Metadata) -> None:
    """What importlib.metadata needs to see the package as installed, once `root` is on sys.path."""
    # The version is text from an archive, so it is kept out of the path unless it is plain.
    version = metadata.version if re.fullmatch(r"[\w.+!]+", metadata.version) else UNKNOWN
    info = root / f"{package}-{version}.dist-info"
    info.mkdir()
    lines = ["Metadata-Version: 2.1", f"Name: {package}", f"Version: {metadata.version}"]
    lines += [f"Requires-Dist: {requirement}" for requirement in metadata.requires]
    (info / "METADATA").write_text("\n".join(lines) + "\n", encoding="utf-8")
    (info / "entry_points.txt").write_text(metadata.entry_points, encoding="utf-8")
    (info / "top_level.txt").write_text(package + "\n", encoding="utf-8")


def _declared_requirements(top: Path) -> tuple[str, ...]:
    for name in _REQUIREMENTS:
        if (top / name).is_file():
            return tuple(dict.fromkeys(_requirement_lines(top / name, set())))
    return tuple(_pyproject(top).get("dependencies", ()))


def _requirement_lines(file: Path, seen: set[Path]) -> list[str]:
    if file.resolve() in seen:
        return []
    seen.add(file.resolve())
    found = []
    for line in read_text(file).replace("\\\n", " ").splitlines():
        line = re.sub(r"(^|\s)(#|--hash\b).*", "", line).strip()
        if include := re.match(r"(?:-r|--requirement)[ =]*(.+)", line):
            found += _requirement_lines(file.parent / include[1], seen)
        elif line and not line.startswith("-"):
            found.append(line)
    return found


def _pyproject(top: Path) -> dict[str, Any]:
    text = read_text(top / "pyproject.toml")
    if not text:
        return {}
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        return dict(tomllib.loads(text).get("project", {}))
    except tomllib.TOMLDecodeError as error:
        raise CompatError(f"{top / 'pyproject.toml'} is not valid TOML: {error}") from None


def _declared_entry_points(top: Path) -> str:
    project = _pyproject(top)
    tables = {"console_scripts": project.get("scripts", {}), **project.get("entry-points", {})}
    groups = {
        group: [f"{name} = {target}" for name, target in table.items()]
        for group, table in tables.items()
        if table
    } or _setup_entry_points(top / "setup.py")
    return "\n".join("\n".join([f"[{group}]", *lines, ""]) for group, lines in groups.items())


def _setup_entry_points(setup: Path) -> dict[str, list[str]]:
    """The `entry_points=` argument of setup.py, where it is a literal."""
    try:
        for node in ast.walk(ast.parse(read_text(setup))):
            if isinstance(node, ast.keyword) and node.arg == "entry_points":
                groups = dict(ast.literal_eval(node.value))
                return {
                    group: [lines] if isinstance(lines, str) else lines for group, lines in groups.items()
                }
    except (SyntaxError, ValueError):
        return {}
    return {}
