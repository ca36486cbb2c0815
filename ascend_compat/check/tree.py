"""One package's files: found by module name, summarised on demand, searched by word."""

from __future__ import annotations

import hashlib
import marshal
import os
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from ascend_compat.check.summary import Node, summarise

_NON_WORD = bytes(c if chr(c).isalnum() or c == ord("_") else ord(" ") for c in range(128)) + b" " * 128
_DEFINITION = re.compile(rb"\n(?:class |def |async def )(\w+)|\n(\w+) ?[:=]")
_CLASS = re.compile(rb"\nclass (\w+)")
_SUBCLASS = re.compile(rb"\nclass (\w+)\(([^)]*)")


class Store:
    """Results kept on disk under the digest of what they were computed from.

    The summariser's code is part of the key. For other results, change `kind` when their form changes.
    A damaged entry is computed again, and a cache that cannot be written only costs time.
    """

    def __init__(self, folder: Path) -> None:
        code = Path(__file__).with_name("summary.py").read_bytes() + sys.version.encode()
        self.folder = folder / _digest(code).hex()
        # In memory, by a function's marshalled body: most code is the same on both sides.
        self.bodies: dict[bytes, Node] = {}
        self.surveys: dict[bytes, tuple[frozenset[str], list[Node]]] = {}

    def get(self, kind: str, content: bytes, compute: Callable[[], Any]) -> Any:
        with suppress(OSError):
            stored = memoryview(self._path(kind, content).read_bytes())
            if _digest(stored[16:]) == stored[:16]:
                return marshal.loads(stored[16:])
        result = compute()
        self.put(kind, content, result)
        return result

    def put(self, kind: str, content: bytes, result: Any) -> None:
        payload = marshal.dumps(result)
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as draft:
                draft.write(_digest(payload) + payload)
            os.replace(draft.name, self._path(kind, content))

    def _path(self, kind: str, content: bytes) -> Path:
        return self.folder / f"{_digest(content).hex()}.{kind}"


def _digest(content: bytes | memoryview) -> bytes:
    return hashlib.sha256(content).digest()[:16]


class Tree:
    def __init__(self, package_dir: Path, store: Store) -> None:
        self.package = package_dir.name
        self.base = package_dir.parent
        self.store = store
        self.files: dict[str, str] = {}  # module name -> path that starts at the package
        self.sourceless: set[str] = set()  # namespace packages and compiled extensions
        self.unreadable: dict[str, str] = {}  # path -> why
        self._summaries: dict[str, Node] = {}
        self._searched_anew = False
        for folder, subfolders, names in os.walk(package_dir):
            subfolders[:] = sorted(name for name in subfolders if name != "__pycache__" and "." not in name)
            prefix = Path(folder).relative_to(self.base).as_posix()
            package = prefix.replace("/", ".")
            self.sourceless.add(package)
            for name in sorted(names):
                if name.endswith(".py"):
                    module = package if name == "__init__.py" else f"{package}.{name[:-3]}"
                    self.files[module] = f"{prefix}/{name}"
                elif name.endswith((".so", ".pyd", ".pyi")):
                    self.sourceless.add(f"{package}.{name.partition('.')[0]}")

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

    def summary(self, module: str) -> Node:
        if module not in self._summaries:
            self._summaries[module] = (), ()
            if module in self.files:
                source = self.text(module)
                try:
                    self._summaries[module] = self.store.get("summary", source, lambda: summarise(source))
                except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                    self.unreadable[self.files[module]] = str(error).replace("<unknown>, ", "")
        return self._summaries[module]

    @cached_property
    def _index(self) -> tuple[dict[bytes, str], ...]:
        """Which files use each word, define each top-level name, and define each class in any case."""

        def build() -> tuple[dict[bytes, str], ...]:
            tables: list[dict[bytes, list[str]]] = [defaultdict(list) for _ in range(3)]
            words, definitions, classes = tables
            for number, module in enumerate(self.files):
                mark, text = chr(number), b"\n" + self.text(module).removeprefix(b"\xef\xbb\xbf")
                for word in set(text.translate(_NON_WORD).split()):
                    words[word].append(mark)
                for name in {a or b for a, b in _DEFINITION.findall(text)}:
                    definitions[name].append(mark)
                for name in _CLASS.findall(text):
                    classes[name.lower()].append(mark)
            # A file is one character of a string, which loads far faster than a list of numbers.
            return tuple({word: "".join(marks) for word, marks in table.items()} for table in tables)

        return tuple(self.store.get("index", self._content, build))

    @cached_property
    def _content(self) -> bytes:
        """Changes whenever a file does. As in git, the files are not read: there are thousands."""
        stamps = []
        for module, file in self.files.items():
            if os.access(path := f"{self.base}/{file}", os.R_OK):
                stat = os.stat(path)
                stamps.append((file, stat.st_size, stat.st_ino, stat.st_mtime_ns, stat.st_ctime_ns))
            else:
                self.text(module)  # lists it as unreadable, which a cached index would not
        return ascii(stamps).encode()

    @cached_property
    def _searches(self) -> dict[tuple[str, str, str], list[str]]:
        """Results by pattern. The same ones are wanted again when only the plugin has changed."""
        return dict(self.store.get("searches", self._content, dict))

    def keep_searches(self) -> None:
        if self._searched_anew:
            self.store.put("searches", self._content, self._searches)

    @cached_property
    def _modules(self) -> list[str]:
        return list(self.files)

    def _listed(self, table: int, word: str) -> list[str]:
        modules = self._modules
        return [modules[number] for number in map(ord, self._index[table].get(word.encode(), ""))]

    def mentioning(self, word: str) -> list[str]:
        return self._listed(0, word)

    def frequency(self, word: str) -> int:
        """The number of modules that mention it."""
        return len(self._index[0].get(word.encode(), ""))

    def defining(self, name: str) -> list[str]:
        return self._listed(1, name)

    def defining_class_like(self, name: str) -> list[str]:
        """Modules with a class `SomeName`, given `some_name`."""
        return self._listed(2, name.replace("_", "").lower())

    def words_with(self, part: str) -> list[str]:
        wanted = part.encode()
        return [word.decode() for word in self._index[0] if wanted in word]

    def matching(self, word: str, before: str = "", after: str = "") -> list[str]:
        """Modules in which the word stands between two patterns, the first of a fixed width."""
        if (found := self._searches.get((word, before, after))) is None:
            # A pattern that starts with the literal word is searched many times faster.
            literal = re.escape(word)
            search = re.compile(rf"{literal}(?<={before}\b{literal})\b{after}".encode()).search
            found = [module for module in self.mentioning(word) if search(self.text(module))]
            self._searches[word, before, after] = found
            self._searched_anew = True
        return found

    def heirs(self, name: str) -> list[tuple[str, str]]:
        """The module and name of each top-level class that lists this name among its bases."""
        return self._heirs.get(name, [])

    @cached_property
    def _heirs(self) -> dict[str, list[tuple[str, str]]]:
        def build() -> dict[str, list[tuple[str, str]]]:
            found: dict[str, list[tuple[str, str]]] = {}
            for module in self.files:
                for heir, bases in _SUBCLASS.findall(b"\n" + self.text(module)):
                    for base in dict.fromkeys(bases.translate(_NON_WORD).split()):
                        found.setdefault(base.decode(), []).append((module, heir.decode()))
            return found

        return dict(self.store.get("heirs", self._content, build))
