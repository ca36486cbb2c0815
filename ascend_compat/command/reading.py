"""Reads the arguments of `vllm serve` with argparse, as one release of vLLM has set it up."""

from __future__ import annotations

import argparse
import difflib
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, NoReturn

from ascend_compat.command import shapes
from ascend_compat.command.checks import mistakes
from ascend_compat.command.grammar import Grammar, Setting
from ascend_compat.command.spelling import RejectedError, loads, plain

#: vLLM takes this flag as any JSON, and checks it against its class when the engine starts.
_CHECKED_LATER = "--speculative-config"
DRAFTER_FLAGS = {"spec_method": "method", "spec_model": "model", "spec_tokens": "num_speculative_tokens"}
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212\uff0d"


class Reading(NamedTuple):
    values: dict[str, Any]
    """The arguments that the command gives, by vLLM's names for them."""
    unknown: list[str]
    """The flags that this release does not have."""
    grammar: Grammar

    @property
    def model(self) -> str | None:
        return self.values.get("model")

    def given(self) -> Iterator[tuple[str, object]]:
        """Yield each flag, and each key of its JSON by dotted path, with its value."""
        for name, flag in self.grammar.flags.items():
            if flag.dest in self.values:
                yield from _with_its_keys(name, self.values[flag.dest])


def drafter_in_flags(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the keys of `--speculative-config` that were given as flags of their own."""
    return {key: values[name] for name, key in DRAFTER_FLAGS.items() if values.get(name) is not None}


def _with_its_keys(path: str, value: object) -> Iterator[tuple[str, object]]:
    yield path, value
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield from _with_its_keys(f"{path}.{key}", inner)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise RejectedError(message.rstrip("."))


def read(arguments: Sequence[str], grammar: Grammar) -> Reading:
    """Raises RejectedError where vLLM would stop, except for unknown flags, which the result lists."""
    words = plain(arguments, grammar)
    typed = [word.partition("=")[0] for word in words if word.startswith("-")]
    if asks_for_help(words):
        raise RejectedError("with --help it prints its flags, and serves nothing")
    parser = _Parser(add_help=False, argument_default=argparse.SUPPRESS)
    parser.add_argument("model_tag", nargs="?")
    for name, flag in grammar.flags.items():
        # `doctor` tries many releases, so each parser gets only the flags that a word could mean.
        if any(each.startswith(word) or word.startswith(each) for each in flag.spellings for word in typed):
            _add(parser, name, flag, grammar)
    found, rest = parser.parse_known_args(words)
    values = vars(found)
    if "model_tag" in values:
        values["model"] = values.pop("model_tag")
    unknown = [
        word.partition("=")[0] for word in rest if word.startswith("-") and word.strip("-")[:1].isalpha()
    ]
    if rest and (not unknown or rest[0].startswith(tuple(_DASHES))):
        hint = ". It starts with a typographic dash: type hyphens" if rest[0][:1] in _DASHES else ""
        raise RejectedError(f"no flag takes the word {rest[0]!r}{hint}")
    for mistake in mistakes(values, grammar):
        raise RejectedError(mistake)
    return Reading(values, unknown, grammar)


def asks_for_help(words: Sequence[str]) -> bool:
    return any(word.partition("=")[0] in ("--help", "-h") for word in words)


def _add(parser: _Parser, name: str, flag: Setting, grammar: Grammar) -> None:
    for spellings, value in ((flag.on, True), (flag.off, False)):
        if spellings:
            parser.add_argument(*spellings, dest=flag.dest, action="store_const", const=value)
    if flag.names:
        parser.add_argument(
            *flag.names,
            dest=flag.dest,
            action="append" if flag.appends else "store",
            nargs=flag.nargs,
            const=True if flag.nargs == "?" else None,
            type=partial(_value, name, grammar),
            choices=flag.choices or None,
        )


def _value(name: str, grammar: Grammar, word: str) -> Any:
    reads = grammar.settings[name].reads
    if reads.get("object") == "config" and "scaled numbers in JSON" in grammar.habits:
        word = shapes.with_numbers_written_out(word)
    shape = shapes.of_word(word)
    if shape not in reads:
        wanted = "valid JSON" if "object" in reads else "a number" if "decimal" in reads else "a whole number"
        if not {"object", "integer"} & reads.keys():
            return word  # no sample suited this flag, so nothing is known of it
        raise argparse.ArgumentTypeError(f"{word[:200]!r} is not {wanted}")
    if reads[shape] == "number":
        return _number(word, shape)
    if reads[shape] in ("JSON", "config"):
        value = loads(word)
        if name == _CHECKED_LATER and isinstance(value, dict):
            value = {key.replace("-", "_"): each for key, each in value.items()}
        _check_keys(name, value, grammar.settings)
        return value
    return None if reads[shape] == "None" else word


def _number(word: str, shape: str) -> float:
    if shape == "scaled":
        return shapes.scaled(word)
    return -1 if shape == "auto" else float(word) if shape == "decimal" else int(word)


def _check_keys(path: str, value: object, settings: Mapping[str, Setting]) -> None:
    keys = [name.removeprefix(f"{path}.") for name in settings if name.rpartition(".")[0] == path]
    for key, inner in value.items() if keys and isinstance(value, dict) else ():
        if key not in keys and "*" not in keys:
            hint = "".join(f". Did you mean {each}?" for each in difflib.get_close_matches(key, keys, 1, 0.8))
            raise argparse.ArgumentTypeError(f"it has no key {key}{hint}")
        if setting := settings.get(f"{path}.{key}"):
            # pydantic reads `false` as 0 where it wants a number.
            shape = "zero" if inner is False and "integer" in setting.takes else shapes.of_value(inner)
            if shape not in setting.takes and not _is_among(inner, setting.choices):
                named = ", ".join(each for each in setting.choices if isinstance(each, str))
                hint = f" (choose from {named})" if named else ""
                raise argparse.ArgumentTypeError(f"its key {key} cannot be {inner!r:.200}{hint}")
            _check_keys(f"{path}.{key}", inner, settings)


def _is_among(value: object, choices: Sequence[object]) -> bool:
    """vLLM looks up the names of its enums, which are in capitals, in any letter case."""
    return value in choices or (isinstance(value, str) and value.upper() in choices)
