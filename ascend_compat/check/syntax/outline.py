"""Parses a file without its functions and classes, which stay text until someone asks for them.

Parsing is most of a cold run, and a plugin bears on about a fifth of the vLLM code that it imports.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.reduce import Reducer, parse, reduce_file

_STRINGS = "|".join(
    [
        *(rf"{q * 3}[^{q}\\]*(?:(?:\\.|{q}(?!{q}{q}))[^{q}\\]*)*{q * 3}" for q in "\"'"),
        *(rf"{q}[^{q}\\\n]*(?:\\.[^{q}\\\n]*)*{q}" for q in "\"'"),
    ]
)
_INDENT = "    "
_PLAIN = r"""[^"'#\\\n]"""
# A statement runs up to the next line that is no deeper, and is not blank, a comment or a closing bracket.
_STATEMENT = {
    indent: re.compile(
        rf"(?s)(?:\n(?:{indent}[ \t]{_PLAIN}*|(?=[ \t]*[\n#)\]}}]))"
        rf"|{_PLAIN}+|{_STRINGS}|#[^\n]*|\\.|[\"'])*\n?"
    )
    for indent in ("", _INDENT)
}
_HEAD = re.compile(r"( *)(?:(class|def|async def) +(\w+)|@ *(?:\w+\.)*(\w+))")
_REBINDS = re.compile(r"\n[ \t]*(?:global|nonlocal) [\s\\]*((?:\w+,[\s\\]*)*\w+) *(?=[#\n])")
_RECEIVER = re.compile(r"def \w+\(\s*(?:self|cls)\b")
# An attribute before `:` or `in`, or before `=` with only other targets between.
_STORED = re.compile(r"""(?:self|cls)\.(\w+)(?= *:| in |(?:[,)\]][\w\s.,()\[\]*\\]*)?[ \\\n]*=[^=])""")
_QUOTED = re.compile(r"""["'](\w+)["']""")


class Piece(NamedTuple):
    """A statement's text, which for a function or class has its decorators."""

    text: str
    definition: nodes.Unparsed | None


def pieces(text: str, indent: str = "") -> Iterator[Piece]:
    """Cuts the text before each statement at this indentation. Joined, the pieces are the text again."""
    line, pending, decorators = 1, "", list[str]()
    for statement in filter(None, _STATEMENT[indent].findall(text)):
        pending += statement
        head = _HEAD.match(statement)
        depth, keyword, name, decorator = head.groups() if head else (None,) * 4
        if depth == indent and decorator:
            decorators.append(decorator)
            continue
        definition = None
        if depth == indent and name:
            definition = nodes.Unparsed(name, keyword == "class", frozenset(decorators), pending, line)
        yield Piece(pending, definition)
        line, pending, decorators = line + pending.count("\n"), "", []
    yield Piece(pending, None)


def outline_file(text: str) -> nodes.File:
    body = _outline(text, "")
    if body is None:
        return reduce_file(text)
    lists = _REBINDS.findall(f"\n{text}\n") if "global " in text or "nonlocal " in text else []
    return nodes.File(body, frozenset(re.findall(r"\w+", " ".join(lists))))


def parse_definition(text: str) -> nodes.File:
    """The text of an `Unparsed`, as a file with that one statement. A class's methods stay unparsed."""
    if not text.startswith(" "):
        head = _HEAD.match(text)
        body = _outline(text, _INDENT) if "\nclass " in text or (head and head[2] == "class") else None
        return nodes.File(body, frozenset()) if body else reduce_file(text)
    (wrapper,) = parse(f"if _:\n{text}").body  # which makes a member's indentation legal
    assert isinstance(wrapper, ast.If)
    return nodes.File(Reducer(f"\n{text}").block(wrapper.body), frozenset())


def first_line(definition: nodes.Unparsed) -> int:
    """The number that its first line has once it is parsed."""
    return 2 if definition.text.startswith(" ") else 1


def _outline(text: str, indent: str) -> nodes.Block | None:
    """None if the layout is not the usual one, so that only a whole parse can tell what is what."""
    kept, stand_ins = [], {}
    for piece, definition in pieces(text, indent):
        if definition:
            stand_ins[definition.line] = definition
        kept.append(f"{indent}pass" + "\n" * piece.count("\n") if definition else piece)
    skeleton = "".join(kept)
    try:
        statements = parse(skeleton).body
    except SyntaxError:
        return None
    members = [inner for node in statements if isinstance(node, ast.ClassDef) for inner in node.body]
    if stand_ins.keys() - {node.lineno for node in (members if indent else statements)}:
        return None
    return Reducer(skeleton, stand_ins).block(statements)


def may_store(method: nodes.Unparsed) -> set[str] | None:
    """At least the attributes that it sets on its instance. None if its text does not show them."""
    if not _RECEIVER.search(method.text):
        return None
    by_name = "setattr" in method.text or "register_" in method.text or "add_module" in method.text
    return {*_STORED.findall(method.text), *(_QUOTED.findall(method.text) if by_name else ())}
