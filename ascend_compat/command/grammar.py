"""The flags of each release of vLLM, as `tools/record_parsers.py` found them in its own parser."""

from __future__ import annotations

import functools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ascend_compat.command.spans import within

FILE = Path(__file__).with_name("parsers.json")


class Setting(NamedTuple):
    """A flag, or a key of a flag's JSON."""

    dest: str = ""
    """The name of the flag's argument in vLLM."""
    default: object = None
    """None where it is no constant, or where the launch decides it."""
    names: Sequence[str] = ()
    """The spellings of a flag that takes a value."""
    on: Sequence[str] = ()
    off: Sequence[str] = ()
    """This and `on`: the spellings of a switch."""
    needs: Sequence[str] = ()
    """A switch that is on needs one of these flags."""
    reads: Mapping[str, str] = {}
    """Each shape of word that a flag takes, with what it becomes: None, number, text, JSON or config."""
    takes: Sequence[str] = ()
    """The shapes of value that a key takes, beside its `choices`."""
    choices: Sequence[object] = ()
    nargs: Any = None
    appends: bool = False

    @property
    def spellings(self) -> list[str]:
        return [*self.names, *self.on, *self.off]


class Defaults(NamedTuple):
    """What a release of the plugin turns on unless the command says otherwise."""

    async_scheduling: bool = False
    compiles: bool = False
    cudagraph_mode: str = "NONE"
    v2_runner: bool = False
    hybrid_prefix_caching: bool = False


class Grammar(NamedTuple):
    release: str
    settings: Mapping[str, Setting]
    """By flag, and by dotted path for the keys of its JSON. The key `*` stands for any other."""
    habits: Sequence[str]
    """The forms that only some releases read."""
    request: Mapping[str, object]
    """The default of each field of a chat or completion request."""

    @property
    def flags(self) -> dict[str, Setting]:
        return {name: setting for name, setting in self.settings.items() if setting.dest}


@functools.cache
def _record() -> Any:
    return json.loads(FILE.read_bytes())


def releases() -> list[str]:
    """Return the releases whose parser is recorded, oldest first."""
    return list(_record()["habits"])


@functools.cache
def _releases_in(spans: str) -> frozenset[str]:
    return frozenset(within(spans, releases()))


def _table(section: str, release: str) -> dict[str, Any]:
    return {
        name: facts
        for name, forms in _record()[section].items()
        for spans, facts in forms.items()
        if release in _releases_in(spans)
    }


@functools.cache
def grammar(release: str, plugin: str | None = None) -> Grammar:
    """A release of the plugin may add values of its own, such as `int8` for a type of cache."""
    settings = {name: Setting(**facts) for name, facts in _table("settings", release).items()}
    for name, facts in _record()["plugins"].get(plugin, {}).get("adds", {}).items():
        if (known := settings.get(name)) and known.choices:  # without any, it takes every value
            settings[name] = known._replace(choices=[*known.choices, *facts["choices"]])
    return Grammar(release, settings, _record()["habits"][release], _table("request", release))


def defaults_of(plugin: str | None) -> Defaults:
    return Defaults(**_record()["plugins"].get(plugin, {}).get("defaults", {}))
