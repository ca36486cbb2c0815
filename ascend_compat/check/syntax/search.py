"""Finds a package's modules by the words in them, without parsing any."""

from __future__ import annotations

import os
import re
from collections import defaultdict, deque
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

from msgspec import Struct

from ascend_compat.check.syntax.tree import Tree

_NON_WORD = bytes(c if chr(c).isalnum() or c == ord("_") else ord(" ") for c in range(128)) + b" " * 128
_DEFINITION = re.compile(rb"\n(?:class (\w+)(?:\(([^)]*))?|(?:def |async def )(\w+)|(\w+) ?[:=])")


class Heir(NamedTuple):
    module: str
    name: str


class WordIndex(Struct):
    """A module is one character of a string, which loads far faster than a list of numbers."""

    words: dict[bytes, str]
    definitions: dict[bytes, str]
    classes: dict[bytes, str]  # in lower case
    heirs: dict[bytes, list[Heir]]


class Searches(Struct):
    """The same ones are wanted again when only the plugin has changed."""

    found: dict[str, list[str]]


class Search:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._modules = list(tree.files)

    @cached_property
    def _stamp(self) -> bytes:
        """Changes whenever a file does. As in git, the files are not read: there are thousands."""
        stamps = []
        for module, file in self.tree.files.items():
            if os.access(path := f"{self.tree.base}/{file}", os.R_OK):
                stat = os.stat(path)
                stamps.append((file, stat.st_size, stat.st_ino, stat.st_mtime_ns, stat.st_ctime_ns))
            else:
                self.tree.text(module)  # lists it as unreadable, which a stored index would not
        return ascii(stamps).encode()

    @cached_property
    def _index(self) -> WordIndex:
        return self.tree.cache.get(WordIndex, self._stamp, self._read_all)

    @cached_property
    def _searches(self) -> dict[str, list[str]]:
        return self.tree.cache.get(Searches, self._stamp, lambda: Searches({})).found

    def _read_all(self) -> WordIndex:
        words, definitions, classes = (defaultdict[bytes, list[str]](list) for _ in range(3))
        heirs = defaultdict[bytes, list[Heir]](list)
        for number, module in enumerate(self._modules):
            mark, text = chr(number), b"\n" + self.tree.text(module).removeprefix(b"\xef\xbb\xbf")
            lists = map(words.__getitem__, set(text.translate(_NON_WORD).split()))
            deque(map(list.append, lists, repeat(mark)), maxlen=0)  # a loop, run in C
            found = _DEFINITION.findall(text)
            for name in {cls or function or variable for cls, _, function, variable in found}:
                definitions[name].append(mark)
            for cls, bases, _, _ in found:
                if cls:
                    classes[cls.lower()].append(mark)
                    for base in dict.fromkeys(bases.translate(_NON_WORD).split()):
                        heirs[base].append(Heir(module, cls.decode()))
        return WordIndex(_joined(words), _joined(definitions), _joined(classes), dict(heirs))

    def _listed(self, table: dict[bytes, str], word: str) -> list[str]:
        return [self._modules[number] for number in map(ord, table.get(word.encode(), ""))]

    def mentioning(self, word: str) -> list[str]:
        return self._listed(self._index.words, word)

    def frequency(self, word: str) -> int:
        """The number of modules that mention it."""
        return len(self._index.words.get(word.encode(), ""))

    def defining(self, name: str) -> list[str]:
        """Modules that define it at their top."""
        return self._listed(self._index.definitions, name)

    def defining_class_like(self, name: str) -> list[str]:
        """Modules with a class `SomeName`, given `some_name`."""
        return self._listed(self._index.classes, name.replace("_", "").lower())

    def words_with(self, part: str) -> list[str]:
        pattern = re.compile(re.escape(part).encode())
        return [word.decode() for word in filter(pattern.search, self._index.words)]

    def matching(self, word: str, before: str = "", after: str = "") -> list[str]:
        """Modules in which the word stands between two patterns, the first of a fixed width."""
        literal = re.escape(word)
        pattern = rf"{literal}(?<={before}\b{literal})\b{after}"  # a literal start is found many times faster
        if (found := self._searches.get(pattern)) is None:
            modules = self.mentioning(word)
            search = re.compile(pattern.encode()).search
            found = self._searches[pattern] = [each for each in modules if search(self.tree.text(each))]
            self.tree.cache.note_growth()
        return found

    def heirs(self, name: str) -> list[Heir]:
        """Each top-level class that lists this name among its bases."""
        return self._index.heirs.get(name.encode(), [])


def _joined(table: dict[bytes, list[str]]) -> dict[bytes, str]:
    return dict(zip(table, map("".join, table.values()), strict=True))
