"""A project's version, requirements and entry points, read without running its build."""

from __future__ import annotations

import ast
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

from ascend_compat.errors import CompatError
from ascend_compat.resolve.locate import read_text
from ascend_compat.sources.layout import project_dir

UNKNOWN = "unknown"
# vLLM publishes its CUDA build's list, which includes common.txt and pins torch.
_REQUIREMENTS = ("requirements/cuda.txt", "requirements/common.txt", "requirements.txt")


class Metadata(NamedTuple):
    version: str
    requires: tuple[str, ...]
    entry_points: str


def read_metadata(package_dir: Path) -> Metadata:
    top = project_dir(package_dir)
    info = _info_dir(package_dir)
    files = [info / "METADATA", info / "PKG-INFO"] if info else []
    headers = next(filter(None, map(read_text, [*files, top / "PKG-INFO"])), "")
    stated = re.search(
        r"^(?:__version__|version) = .*?['\"](.+?)['\"]", read_text(package_dir / "_version.py"), re.M
    )
    return Metadata(
        stated[1] if stated else next(iter(_header(headers, "Version")), UNKNOWN),
        _header(headers, "Requires-Dist") or _declared_requirements(top),
        (read_text(info / "entry_points.txt") if info else "") or _declared_entry_points(top),
    )


def project_name(top: Path) -> str | None:
    for file in (top / "PKG-INFO", *top.glob("*.dist-info/METADATA")):
        for name in _header(read_text(file), "Name"):
            return name
    return None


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


def _header(text: str, name: str) -> tuple[str, ...]:
    return tuple(re.findall(rf"^{name}: *(.*\S)", text.partition("\n\n")[0], re.M))


def _info_dir(package_dir: Path) -> Path | None:
    name = package_dir.name
    folders = sorted([*package_dir.parent.glob("*.dist-info"), *package_dir.parent.glob("*.egg-info")])
    for folder in folders:
        if folder.stem.partition("-")[0].lower() == name.lower():
            return folder
    for folder in folders:  # a vendor's build may carry another distribution name
        if name in read_text(folder / "top_level.txt").split():
            return folder
        if f"\n{name}/__init__.py," in "\n" + read_text(folder / "RECORD"):
            return folder
    return None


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
