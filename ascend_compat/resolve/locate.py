"""Finding code on disk without importing it."""

from __future__ import annotations

import functools
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent


@functools.cache
def data_path(name: str) -> Path:
    """`shims`, `features` or the matrix: inside the package when installed, beside it in a checkout."""
    return PACKAGE / name if (PACKAGE / name).exists() else PACKAGE.parent / name


def find_top_level(name: str) -> ModuleSpec | None:
    """The spec that `import name` uses, or has used."""
    if spec := getattr(sys.modules.get(name), "__spec__", None):
        return spec  # type: ignore[no-any-return]
    specs = (finder.find_spec(name, None) for finder in sys.meta_path if hasattr(finder, "find_spec"))
    return next(filter(None, specs), None)


def find_package(name: str) -> Path | None:
    """What `import name` would load: a package's folder, or the stray folder or file that shadows it."""
    spec = find_top_level(name)
    if spec is None:
        return None
    place = next(iter(spec.submodule_search_locations or ()), spec.origin)
    return Path(place).absolute() if place else None


def module_file(package_dir: Path, module: str) -> Path | None:
    """The source of a dotted module name within its top-level package."""
    base = package_dir.joinpath(*module.split(".")[1:])
    return next((file for file in (base / "__init__.py", base.with_suffix(".py")) if file.is_file()), None)


def read_text(file: Path) -> str:
    """A file's text with plain newlines, or nothing if it cannot be read."""
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return ""
