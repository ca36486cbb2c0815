"""What a move from one vLLM to another changes for a command, and for the clients of its server."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from packaging.version import Version

from ascend_compat.command.grammar import Grammar, grammar, releases
from ascend_compat.command.successors import successor_of


class Behaviour(NamedTuple):
    """A change that keeps every name, so that no parser shows it."""

    since: str
    flag: str
    """It concerns the commands with this flag."""
    text: str
    unless: str
    """A command with this flag has already chosen."""


_BEHAVIOURS = (
    Behaviour(
        "0.31.0",
        "--tool-call-parser",
        "A forced tool_choice no longer keeps a call's arguments within the tool's schema, unless the tool "
        'has "strict": true. To keep them there for every client, add --tool-strict-level parameter.',
        unless="--tool-strict-level",
    ),
)


def changes(given: Mapping[str, object], old: str | None, new: str | None) -> Iterator[str]:
    """`given` has the command's flags, and the keys of their JSON by dotted path."""
    if old == new or old not in releases() or new not in releases():
        return
    assert old and new
    before, after = grammar(old), grammar(new)
    yield from _flags(given, before, after)
    for each in _BEHAVIOURS:
        crossed = Version(old) < Version(each.since) <= Version(new)
        if crossed and each.flag in given and each.unless not in given:
            yield each.text
    yield from _defaults(given, before, after)
    if gone := [name for name in before.request if name not in after.request]:
        yield f"Requests no longer have the fields {', '.join(gone)}. The server ignores them."
    for name, default in before.request.items():
        if after.request.get(name, default) != default:
            yield f"The request field {name} {_new_default(default, after.request[name])}"


def _flags(given: Mapping[str, object], before: Grammar, after: Grammar) -> Iterator[str]:
    spellings = {name for each in after.flags.values() for name in each.spellings}
    for name in given:
        parent = name.rpartition(".")[0]
        if name in before.settings and name not in {*after.settings, *spellings}:
            if heir := successor_of(name, after):
                yield f"{name} is now written {heir}."
            elif not parent or parent in after.settings:
                yield f"{name} has been removed."


def _defaults(given: Mapping[str, object], before: Grammar, after: Grammar) -> Iterator[str]:
    """A default of None is decided at launch, so it may stand for the same value as before."""
    for name, setting in before.settings.items():
        parent, now = name.rpartition(".")[0], after.settings.get(name, setting).default
        in_use = name not in given and (not parent or parent in given)
        if in_use and None not in (setting.default, now) and now != setting.default:
            yield f"{name} {_new_default(setting.default, now)}"


def _new_default(old: object, new: object) -> str:
    before, after = ("unset" if each is None else repr(each) for each in (old, new))
    return f"now defaults to {after}, where it was {before}."
