"""Puts text into Markdown. Paths, variables and error messages are the user's, and must not become markup."""

from __future__ import annotations

import re
from collections.abc import Sequence

# An underscore inside a word is no markup, and is common.
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$#@]|(?<![^\W_])_|_(?![^\W_])")


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.splitlines()))


def with_code_spans(text: str) -> str:
    """Like `escaped`, but code spans keep their meaning. A bar would end a table's cell even there."""
    parts = re.split(r"(`[^`]+`)", " ".join(text.split()))
    return "".join(part.replace("|", r"\|") if i % 2 else escaped(part) for i, part in enumerate(parts))


def fenced(script: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", script))])
    return f"{fence}sh\n{script}\n{fence}"


def table(rows: list[list[str]]) -> list[str]:
    return [f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])]


def folded(title: str, lines: Sequence[str]) -> list[str]:
    """Return a section that a reader opens with a click."""
    return ["", f"<details><summary>{title}</summary>", "", *lines, "", "</details>"]
