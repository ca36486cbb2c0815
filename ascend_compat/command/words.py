"""Splits a command line into its variables and the arguments of `vllm serve`."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ascend_compat.errors import CompatError
from ascend_compat.redaction import HIDDEN, redacted_command

#: The ways to start the server. Each is matched against the start of the words, joined by spaces.
_SERVE = re.compile(r"(vllm|python[\d.]*( -[uB])* -m vllm\.entrypoints\.cli\.main) serve( |$)")
_API_SERVER = re.compile(r"python[\d.]*( -[uB])* -m vllm\.entrypoints\.\S*api_server\S*( |$)")
_WRAPPERS = re.compile(r"(env|exec|nohup|ascend-compat run( --)?)( |$)")


class Words(NamedTuple):
    variables: Mapping[str, str]
    """Those that the command sets. They may hold secrets, and `--hf-token` is among them as HF_TOKEN."""
    arguments: Sequence[str]
    """What follows `vllm serve`, without its secrets."""


def split(words: Sequence[str]) -> Words:
    """Raises CompatError unless the words start a vLLM server."""
    variables, rest = {}, list(words)
    while rest:
        if re.match(r"\w+=", rest[0]):
            name, _, value = rest.pop(0).partition("=")
            variables[name] = value
        elif length := _leading(_WRAPPERS, rest):
            del rest[:length]
        else:
            break
    if length := _leading(_API_SERVER, rest):
        arguments = with_the_model_first(rest[length:])
    else:
        length = _leading(_SERVE, rest)
        arguments = rest[length:]
    if not (length and arguments):
        raise CompatError("after `--`, give the command, such as: vllm serve MODEL FLAGS")
    hidden = redacted_command(arguments)
    for place, word in enumerate(hidden):
        if re.match(r"--hf[-_]t", word) and word.endswith(HIDDEN):
            variables["HF_TOKEN"] = arguments[place].partition("=")[2]
        elif re.match(r"--hf[-_]t", word) and hidden[place + 1 : place + 2] == [HIDDEN]:
            variables["HF_TOKEN"] = arguments[place + 1]
    return Words(variables, hidden)


def _leading(program: re.Pattern[str], words: Sequence[str]) -> int:
    """Return how many of the first words name this program, which may be given by its path."""
    found = words and program.match(" ".join([os.path.basename(words[0]), *words[1:]]))
    return len(found[0].split()) if found else 0


def with_the_model_first(arguments: Sequence[str]) -> list[str]:
    """Turn `--model NAME` into the first argument."""
    for place, word in enumerate(arguments):
        if word.startswith("--model="):
            return [word.removeprefix("--model="), *arguments[:place], *arguments[place + 1 :]]
        if word == "--model" and arguments[place + 1 :]:
            return [arguments[place + 1], *arguments[:place], *arguments[place + 2 :]]
    return list(arguments)


@contextlib.contextmanager
def exported(variables: Mapping[str, str]) -> Iterator[None]:
    """Set these variables in this process for a while."""
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
