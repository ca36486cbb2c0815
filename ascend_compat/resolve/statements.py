"""Finds a module's definitions in its text. Parsing the same files would cost many times as much."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

INDENT = "    "
_STRINGS = "|".join(
    [
        *(rf"{q * 3}[^{q}\\]*(?:(?:\\.|{q}(?!{q}{q}))[^{q}\\]*)*{q * 3}" for q in "\"'"),
        *(rf"{q}[^{q}\\\n]*(?:\\.[^{q}\\\n]*)*{q}" for q in "\"'"),
    ]
)
_PLAIN = r"""[^"'#\\\n]"""
_HEAD = r"( *)(?:(class|def|async def) +(\w+)|@ *(?:\w+\.)*(\w+)|(\w+) *[:=])"


class Statement(NamedTuple):
    text: str
    """For a function or a class, it starts with the decorators."""
    line: int
    keyword: str | None
    """`class`, `def` or `async def`. None for any other statement."""
    name: str | None
    """What it defines or assigns."""
    decorators: Sequence[str]


@functools.cache
def _patterns(indent: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """They are compiled on demand, since the launch of two releases reads no source."""
    # A statement ends at the next line that is no deeper, and is not blank, a comment or a closing bracket.
    whole = (
        rf"(?s)(?:\n(?:{indent}[ \t]{_PLAIN}*|(?=[ \t]*[\n#)\]}}]))"
        rf"|{_PLAIN}+|{_STRINGS}|#[^\n]*|\\.|[\"'])*\n?"
    )
    return re.compile(whole), re.compile(_HEAD)


def statements(text: str, indent: str = "") -> Iterator[Statement]:
    """Cut the text before each statement at this indentation. Joined, the pieces are the text again."""
    whole, head = _patterns(indent)
    line, pending, decorators = 1, "", list[str]()
    for piece in filter(None, whole.findall(text)):
        pending += piece
        found = head.match(piece)
        keyword, defined, decorator, assigned = (
            found.groups()[1:] if found and found[1] == indent else (None,) * 4
        )
        if decorator:
            decorators.append(decorator)
            continue
        yield Statement(pending, line, keyword, defined or assigned, decorators)
        line, pending, decorators = line + pending.count("\n"), "", []
    yield Statement(pending, line, None, None, ())


@functools.lru_cache(maxsize=64)  # many probes ask about one module
def _by_name(text: str, indent: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for each in statements(text, indent):
        if each.name:
            found[each.name] = found.get(each.name, "") + each.text
    return found


def source_of(module_text: str, parts: Sequence[str]) -> str | None:
    """Return the text of every `def`, `class` or assignment of a qualified name, or None if it has none."""
    text: str | None = module_text
    for depth, name in enumerate(parts):
        text = _by_name(text, INDENT * depth).get(name) if text and name in text else None
    return text
