"""A digest of what a shim or another file of ours does, the same on every Python.

Docstrings, comments, layout, the order of imports and the place of a helper do not count. Nor do a shim's
annotations, and the fields that only select or describe a shim or a feature.
"""

from __future__ import annotations

import ast
import hashlib
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ascend_compat.resolve.extensions import GROUP

_BEHAVIOUR = ("actions", "unsupported")
_DESCRIBE_A_FEATURE = ("flag", "code", "in_use", "in_model", "in_request", "called_as")
_IGNORED = ("type_comment", "kind", "ctx")
_IGNORED_IN_SHIMS = ("annotation", "returns", *_IGNORED)
# Importing these does nothing, and which names they bring shows in the code that uses them.
_INERT_MODULES = ("__future__", "ascend_compat", "collections.abc", "typing")


def digest(file: Path) -> str:
    """Covers the shim's module, and the modules of the catalogue that it imports."""
    files, texts = [file], []
    for each in files:
        tree = ast.parse(each.read_bytes())
        texts.append(_canonical(tree, _IGNORED_IN_SHIMS))
        files += sorted({found for found in _helpers(tree, each) if found.is_file()} - set(files))
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:6]


def digest_of_source(source: bytes) -> str:
    """Covers one file. Its annotations count, since the stand-in's operators take their schemas from them."""
    try:
        text = _canonical(ast.parse(source), _IGNORED)
    except (SyntaxError, ValueError):  # whoever runs the file will report that, and a launch does not run it
        text = ascii(source)
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _helpers(tree: ast.Module, file: Path) -> Iterator[Path]:
    catalogue = next((folder for folder in file.parents if folder.name == "shims"), file.parent)
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [node.module or "", *(f"{node.module or ''}.{alias.name}" for alias in node.names)]
        else:
            continue
        level = getattr(node, "level", 0)
        for name in names:
            if level or name.startswith(f"{GROUP}."):
                base = file.parents[level - 1] if level else catalogue
                path = base.joinpath(*name.removeprefix(GROUP).split("."))
                yield from (path.with_name(path.name + ".py"), path / "__init__.py")


def _canonical(node: object, ignored: tuple[str, ...]) -> str:
    """Like ast.dump, whose output gains fields and loses empty ones from one Python to the next."""
    if isinstance(node, list):
        parts: list[str] = []
        for imports, group in groupby(filter(_matters, node), _is_import):
            items = list(group)
            parts += sorted(_imported(items)) if imports else (_canonical(item, ignored) for item in items)
        return f"[{','.join(parts)}]"
    if isinstance(node, ast.JoinedStr):  # 3.12 splits an f-string's text differently
        texts = (
            part.value if isinstance(part, ast.Constant) else _canonical(part, ignored)
            for part in node.values
        )
        return "f" + ascii("".join(map(str, texts)))
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "Shim":
        return _canonical(
            [keyword for keyword in node.keywords if keyword.arg in (*_BEHAVIOUR, None)], ignored
        )
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "Feature":
        return _canonical([each for each in node.keywords if each.arg not in _DESCRIBE_A_FEATURE], ignored)
    if isinstance(node, ast.AST):
        fields = ((name, value) for name, value in ast.iter_fields(node) if name not in ignored)
        shown = sorted(
            f"{name}={_canonical(value, ignored)}" for name, value in fields if value not in (None, [])
        )
        return f"{type(node).__name__}({','.join(shown)})"
    return ascii(node)


def _matters(node: object) -> bool:
    match node:
        case ast.Expr(value=ast.Constant()) | ast.Pass():
            return False
        case ast.If(test=ast.Name(id="TYPE_CHECKING"), orelse=[]):
            return False
        case ast.ImportFrom(module=module, names=names):
            return module not in _INERT_MODULES or any(alias.asname for alias in names)
    return True


def _is_import(node: object) -> bool:
    return isinstance(node, (ast.Import, ast.ImportFrom))


def _imported(statements: list[ast.Import | ast.ImportFrom]) -> Iterator[str]:
    for node in statements:
        origin = f"{node.level} {node.module}" if isinstance(node, ast.ImportFrom) else ""
        if getattr(node, "level", 0):  # the helper's own code is in the digest
            origin = "helper"
        yield from (f"import({origin} {alias.name} {alias.asname})" for alias in node.names)
