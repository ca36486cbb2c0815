"""Python source text, laid out as the project's formatter leaves it."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

WIDTH = 110


@dataclass(frozen=True)
class Call:
    name: str
    args: tuple[object, ...] = ()
    keywords: tuple[tuple[str, object], ...] = ()


@dataclass
class Function:
    """It is defined above the shim, and named where it is used."""

    name: str
    parameters: list[str]
    lines: list[str]

    def __str__(self) -> str:
        head = f"def {self.name}({', '.join(f'{each}: Any' for each in self.parameters)}) -> Any:"
        return "\n".join([head, *(f"    {line}".rstrip() for line in self.lines)])


class Name(str):
    """Written without quotes."""


def todo(question: str, guess: object = None) -> Call:
    return call("todo", question, guess=guess)


def call(name: str, /, *args: object, **keywords: object) -> Call:
    """A keyword whose value is None is left out."""
    return Call(name, args, tuple((key, value) for key, value in keywords.items() if value is not None))


def walk(value: object) -> list[object]:
    """Return the value and all that it holds."""
    return [value, *(inner for _, item in _parts(value)[1] for inner in walk(item))]


def names_used(value: object) -> set[str]:
    calls = {each.name.lstrip("*") for each in walk(value) if isinstance(each, Call)}
    return calls | {str(each) for each in walk(value) if isinstance(each, Name)}


def is_unfinished(value: object) -> bool:
    return "todo" in names_used(value)


def source(value: object, prefix: str = "", depth: int = 0) -> str:
    """On one line if it fits, and otherwise with one item a line."""
    opening, items, closing = _parts(value)
    indent = "    " * depth
    if not items or len(f"{indent}{prefix}{_flat(value)},") <= WIDTH:
        return f"{indent}{prefix}{_flat(value)}"
    lines = [source(item, label, depth + 1) + "," for label, item in items]
    return "\n".join([f"{indent}{prefix}{opening}", *lines, f"{indent}{closing}"])


def _flat(value: object) -> str:
    opening, items, closing = _parts(value)
    return opening + ", ".join(label + _flat(item) for label, item in items) + closing


def _parts(value: object) -> tuple[str, list[tuple[str, object]], str]:
    if isinstance(value, Call):
        keywords = [(f"{key}=", item) for key, item in value.keywords]
        return f"{value.name}(", [*(("", item) for item in value.args), *keywords], ")"
    if isinstance(value, Mapping):
        return "{", [(f"{_flat(key)}: ", item) for key, item in value.items()], "}"
    if isinstance(value, list):
        return "[", [("", item) for item in value], "]"
    if isinstance(value, (Name, Function)):
        return value.name if isinstance(value, Function) else value, [], ""
    if isinstance(value, str) and '"' not in value:
        return json.dumps(value, ensure_ascii=False), [], ""
    return repr(value), [], ""


def comment(paragraphs: Iterable[str]) -> str:
    """Leading spaces are kept, and a paragraph's later lines hang under its first."""
    lines = []
    for text in paragraphs:
        indent = "# " + " " * (len(text) - len(text.lstrip()))
        lines += _wrapped(text, indent, indent + "    ") or ["#"]
    return "\n".join(lines)


def docstring(text: str) -> str:
    """One line, since the first line is the shim's summary."""
    line = textwrap.shorten(
        _printable(text).replace("\\", "/").replace('"', "'"), WIDTH - 6, placeholder="..."
    )
    return f'"""{line}"""'


def _wrapped(text: str, first: str, rest: str) -> list[str]:
    return textwrap.wrap(
        _printable(text).strip(),
        WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
