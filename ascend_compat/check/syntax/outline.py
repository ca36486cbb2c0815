"""Parses a file without its functions and classes, which stay text until someone asks for them.

Parsing is most of a cold run, and a plugin bears on about a fifth of the vLLM code that it imports.
"""

from __future__ import annotations

import ast
import re

from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.reduce import Reducer, parse, reduce_file
from ascend_compat.resolve.statements import INDENT, statements

_REBINDS = re.compile(r"\n[ \t]*(?:global|nonlocal) [\s\\]*((?:\w+,[\s\\]*)*\w+) *(?=[#\n])")
_RECEIVER = re.compile(r"def \w+\(\s*(?:self|cls)\b")
# An attribute before `:` or `in`, or before `=` with only other targets between.
_STORED = re.compile(r"""(?:self|cls)\.(\w+)(?= *:| in |(?:[,)\]][\w\s.,()\[\]*\\]*)?[ \\\n]*=[^=])""")
_QUOTED = re.compile(r"""["'](\w+)["']""")


def outline_file(text: str) -> nodes.File:
    body = _outline(text, "")
    if body is None:
        return reduce_file(text)
    lists = _REBINDS.findall(f"\n{text}\n") if "global " in text or "nonlocal " in text else []
    return nodes.File(body, frozenset(re.findall(r"\w+", " ".join(lists))))


def parse_definition(text: str) -> nodes.File:
    """The text of an `Unparsed`, as a file with that one statement. A class's methods stay unparsed."""
    if not text.startswith(" "):
        body = _outline(text, INDENT) if "\nclass " in f"\n{text}" else None
        return nodes.File(body, frozenset()) if body else reduce_file(text)
    return nodes.File(Reducer(f"\n{text}").block(parse_statement(text)), frozenset())


def parse_statement(text: str) -> list[ast.stmt]:
    """Parse a piece of a module or of a class. The lines of the latter count from 2."""
    if not text.startswith(" "):
        return parse(text).body
    (wrapper,) = parse(f"if _:\n{text}").body  # which makes a member's indentation legal
    assert isinstance(wrapper, ast.If)
    return wrapper.body


def first_line(definition: nodes.Unparsed) -> int:
    """The number that its first line has once it is parsed."""
    return 2 if definition.text.startswith(" ") else 1


def _outline(text: str, indent: str) -> nodes.Block | None:
    """None if the layout is not the usual one, so that only a whole parse can tell what is what."""
    kept, stand_ins = [], {}
    for piece, line, keyword, name, decorators in statements(text, indent):
        if keyword and name:
            stand_ins[line] = nodes.Unparsed(name, keyword == "class", frozenset(decorators), piece, line)
        kept.append(f"{indent}pass" + "\n" * piece.count("\n") if keyword else piece)
    skeleton = "".join(kept)
    try:
        parsed = parse(skeleton).body
    except SyntaxError:
        return None
    members = [inner for node in parsed if isinstance(node, ast.ClassDef) for inner in node.body]
    if stand_ins.keys() - {node.lineno for node in (members if indent else parsed)}:
        return None
    return Reducer(skeleton, stand_ins).block(parsed)


def may_store(method: nodes.Unparsed) -> set[str] | None:
    """At least the attributes that it sets on its instance. None if its text does not show them."""
    if not _RECEIVER.search(method.text):
        return None
    by_name = "setattr" in method.text or "register_" in method.text or "add_module" in method.text
    return {*_STORED.findall(method.text), *(_QUOTED.findall(method.text) if by_name else ())}
