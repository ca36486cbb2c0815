"""Tells whether two definitions are the same code, apart from names, docstrings, comments and layout."""

from __future__ import annotations

import ast
from importlib.util import decode_source

from ascend_compat.check.syntax.reduce import parse
from ascend_compat.check.syntax.store import digest
from ascend_compat.check.syntax.tree import Tree
from ascend_compat.resolve.statements import source_of

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def fingerprint(tree: Tree, module: str, name: str) -> bytes | None:
    """None unless the module's top level defines or assigns the name."""
    source = tree.text(module) if module in tree.files else b""
    try:
        text = tree.cache.get(str, name.encode() + b" " + source, lambda: _statements(source, name))
        return tree.cache.get(bytes, text.encode(), lambda: _fingerprint(text)) or None
    except (SyntaxError, ValueError):
        return None


def _statements(source: bytes, name: str) -> str:
    """Those that define or assign the name. Most are the same text in both releases, and are parsed once."""
    return source_of(decode_source(source), [name]) or ""


def _fingerprint(text: str) -> bytes:
    statements = parse(text).body
    for node in reversed(statements):
        if isinstance(node, _DEFINITIONS):
            for inner in (node, *node.body):
                if isinstance(inner, _DEFINITIONS) and ast.get_docstring(inner):
                    del inner.body[0]
            node.name = ""
            return digest(ast.dump(node).encode())
        if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            return digest(ast.dump(node.value).encode())
    return b""
