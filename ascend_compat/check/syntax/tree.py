"""One package's files: found by module name, and parsed on demand."""

from __future__ import annotations

import os
from collections.abc import Callable
from importlib.util import decode_source
from pathlib import Path

from ascend_compat.check.syntax import nodes, outline
from ascend_compat.check.syntax.reduce import reduce_file
from ascend_compat.check.syntax.store import PackageCache, Store

_EMPTY = nodes.File((), frozenset())


class Tree:
    """With `lazily`, a function is parsed only when it is needed, so a syntax error in it may go unseen."""

    def __init__(self, package_dir: Path, store: Store, lazily: bool = False) -> None:
        self.package = package_dir.name
        self.base = package_dir.parent
        self.cache = PackageCache(store, package_dir)
        self.files: dict[str, str] = {}  # module name -> path that starts at the package
        self.sourceless: set[str] = set()  # namespace packages and compiled extensions
        self.unreadable: dict[str, str] = {}  # path -> why
        self._reduce = outline.outline_file if lazily else reduce_file
        self._parsed: dict[str, nodes.File] = {}
        self._list(self.package, {os.path.realpath(package_dir)})

    def _list(self, prefix: str, above: set[str]) -> None:
        """A link is followed, as an import follows it, unless it leads back to a folder `above` it."""
        package = prefix.replace("/", ".")
        self.sourceless.add(package)
        _, folders, names = next(os.walk(f"{self.base}/{prefix}"), ("", [], []))
        for name in sorted(names):
            if name.endswith(".py"):
                self.files[package if name == "__init__.py" else f"{package}.{name[:-3]}"] = (
                    f"{prefix}/{name}"
                )
            elif name.endswith((".so", ".pyd", ".pyi")):
                self.sourceless.add(f"{package}.{name.partition('.')[0]}")
        for name in sorted(name for name in folders if name != "__pycache__" and "." not in name):
            if (real := os.path.realpath(f"{self.base}/{prefix}/{name}")) not in above:
                self._list(f"{prefix}/{name}", {*above, real})

    def __contains__(self, module: str) -> bool:
        return module in self.files or module in self.sourceless

    def owns(self, module: str) -> bool:
        return module.partition(".")[0] == self.package

    def text(self, module: str) -> bytes:
        try:
            with open(f"{self.base}/{self.files[module]}", "rb", buffering=0) as file:
                return file.read()
        except OSError as error:
            self.unreadable[self.files[module]] = error.strerror or str(error)
            return b""

    def parsed(self, module: str) -> nodes.File:
        if module not in self.files:
            return _EMPTY
        if module not in self._parsed:
            source = self.text(module)
            key = self._reduce.__name__.encode() + source
            self._parsed[module] = self._parse(module, key, lambda: self._reduce(decode_source(source)))
        return self._parsed[module]

    def definition(self, module: str, node: nodes.Definition) -> nodes.Def | nodes.ClassDef:
        """The function or class, parsed if it was not. One that cannot be is taken for empty."""
        if type(node) is not nodes.Unparsed:
            return node
        text = node.text
        for found in self._parse(module, text.encode(), lambda: outline.parse_definition(text)).body:
            if isinstance(found, (nodes.Def, nodes.ClassDef)):
                return found
        if node.is_class:
            return nodes.ClassDef(node.name, (nodes.OPAQUE,), (), (), (), 1)
        return nodes.Def(node.name, (), None, (), (), 1, frozenset(), False)

    def _parse(self, module: str, source: bytes, parse: Callable[[], nodes.File]) -> nodes.File:
        try:
            return self.cache.get(nodes.File, source, parse)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            self.unreadable[self.files[module]] = str(error).replace("<unknown>, ", "")
            return _EMPTY
