"""Rewrites the forms that vLLM adds to argparse's: `--config`, underscores, `-O3` and dotted keys."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ascend_compat.command import shapes
from ascend_compat.command.grammar import Grammar
from ascend_compat.command.words import with_the_model_first
from ascend_compat.errors import CompatError
from ascend_compat.model_files import is_too_deep
from ascend_compat.resolve.yaml_file import read_yaml

_TOO_DEEP = "the JSON of a flag is nested too deeply to be a setting of vLLM. Correct the flag."


class RejectedError(CompatError):
    """This release of vLLM would not take the command."""


def plain(arguments: Sequence[str], grammar: Grammar) -> list[str]:
    """Return the arguments in the form in which vLLM hands them to argparse."""
    words = list(arguments)
    if "--model" in grammar.habits:
        words = with_the_model_first(words)
    elif "--model" in words:
        raise RejectedError("it takes the model as the first argument, and not with --model")
    if "--config" in words:
        words = _with_the_file(words, grammar)
    elif "--served-model-name first" not in grammar.habits and _names_the_model_late(words):
        raise RejectedError("with --served-model-name, the model must be the first argument")
    return _with_keys_joined(list(_respelt(words, grammar)), grammar)


def _names_the_model_late(words: Sequence[str]) -> bool:
    has_a_name = any(re.match(r"--served[-_]model[-_]name(=|$)", word) for word in words)
    return has_a_name and words[0].startswith("-")


def loads(text: str) -> Any:
    """Read JSON. Raises ValueError if it is none, and CompatError if it is too deep to walk."""
    try:
        value = json.loads(text)
    except RecursionError:
        raise CompatError(_TOO_DEEP) from None
    if is_too_deep(value):
        raise CompatError(_TOO_DEEP)
    return value


def _with_the_file(words: list[str], grammar: Grammar) -> list[str]:
    """The file's settings come before the command's own, which therefore win."""
    place = words.index("--config")
    if words.count("--config") > 1 or not words[place + 1 :]:
        raise RejectedError("--config takes one file, once")
    if not words[place + 1].endswith((".yaml", ".yml")):
        raise RejectedError("the name of the --config file must end in .yaml or .yml")
    settings = _settings_in(words[place + 1])
    listed = [word for key, value in settings.items() for word in _words_of(str(key), value, grammar)]
    rest = words[:place] + words[place + 2 :]
    if not words[0].startswith("-"):
        return [rest[0], *listed, *rest[1:]]
    if "--model" not in listed:
        raise RejectedError("with --config, the model must be the first argument, or be in the file")
    return listed + rest


def _settings_in(file: str) -> dict[object, Any]:
    try:
        return dict(read_yaml(Path(file)))
    except (OSError, CompatError, TypeError, ValueError) as error:
        raise CompatError(f"--config {file} cannot be read as YAML: {error}") from None


def _words_of(key: str, value: object, grammar: Grammar) -> list[str]:
    if value is False and "false in a file" in grammar.habits:
        return [f"--no-{key}"] if any(f"--no-{key}" in each.off for each in grammar.flags.values()) else []
    if value is False or value == []:
        return []
    if value is True:
        return [f"--{key}"]
    if isinstance(value, dict) and "sections in a file" in grammar.habits:
        return [f"--{key}", json.dumps(value, default=str)]
    return [f"--{key}", *map(str, value if isinstance(value, list) else [value])]


def _respelt(words: list[str], grammar: Grammar) -> Iterator[str]:
    settings = grammar.settings
    if "--optimization-level" in settings:
        level = "--optimization-level"
    else:
        level = "-O.mode" if "--compilation-config.mode" in settings else "-O.level"
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if name := re.match(r"--[^.=]*", word):
            yield name[0].replace("_", "-") + word[name.end() :]
        elif word == "-O" and following in ("0", "1", "2", "3"):
            yield level
        elif re.match(r"-O[^.]" if "-O" in settings["--compilation-config"].names else r"-O.", word):
            yield from (level, word[2:].removeprefix("="))
        else:
            yield word


def _with_keys_joined(words: list[str], grammar: Grammar) -> list[str]:
    """`--a.b 1 --a.c 2` becomes one `--a` at the end, which replaces any earlier `--a`."""
    kept, joined = [], dict[str, Any]()
    remaining = iter(words)
    for word in remaining:
        path, equals, text = word.partition("=")
        if not (word.startswith("-") and "." in path):
            kept.append(word)
            continue
        given = text if equals else next(remaining, None)
        if given is None:
            raise RejectedError(f"{path} has no value")
        value = given.split(",") if path.endswith("+") else _after_a_dot(given, grammar)
        nested = functools.reduce(
            lambda inner, key: {key: inner}, path.removesuffix("+").split(".")[::-1], value
        )
        if is_too_deep(nested):
            raise CompatError(_TOO_DEEP)
        joined = _merged(joined, nested)
    return kept + [word for flag, value in joined.items() for word in (flag, json.dumps(value))]


def _after_a_dot(text: str, grammar: Grammar) -> Any:
    try:
        return loads(text)
    except ValueError:
        if "scaled numbers after a dot" in grammar.habits and shapes.of_word(text) == "scaled":
            return shapes.scaled(text)
        return text


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), each) for key, each in new.items()}
    return old + new if isinstance(old, list) and isinstance(new, list) else new
