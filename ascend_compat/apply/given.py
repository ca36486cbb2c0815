"""Which engine arguments the user gave, even at their default values. vLLM does not record that."""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import inspect
import json
import sys
from collections.abc import Collection, Mapping
from typing import Any, NoReturn

from ascend_compat.apply.arguments import leaves


class NotedConfig(dict[str, Any]):
    """An `additional_config` that carries the note, so that it survives a copy of the engine arguments."""

    given: Collection[str] | None = None
    """Dotted paths. None if the constructor was passed everything, so that only the command line can tell."""


def noted(engine_args: Any, keywords: Mapping[str, Any]) -> NotedConfig:
    """The `additional_config` among these keywords of the constructor, with a note of the others."""
    config = NotedConfig(keywords["additional_config"])
    if len(keywords) <= len(dataclasses.fields(engine_args)) // 2:  # `from_cli_args` passes nearly all
        llm = getattr(sys.modules.get("vllm.entrypoints.llm"), "LLM", None)
        passed_on = inspect.signature(llm).parameters if llm else ()  # LLM passes these, given or not
        config.given = _paths({name: value for name, value in keywords.items() if name not in passed_on})
    return config


def given_paths(engine_args: Any, config: NotedConfig) -> Collection[str]:
    return _on_the_command_line(engine_args) if config.given is None else config.given


def _on_the_command_line(engine_args: Any) -> set[str]:
    """Read with vLLM's own parser, which knows its abbreviations, dotted flags and `--config`."""
    flexible: Any = sys.modules["vllm.engine.arg_utils"].FlexibleArgumentParser

    class Reader(flexible):  # type: ignore[misc]
        def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
            return super().parse_known_args(args, namespace)[0], []  # the server's own flags are no error

        def error(self, message: str) -> NoReturn:
            raise ValueError(message)

    parser = engine_args.add_cli_args(Reader(add_help=False))
    for action in parser._actions:
        action.type, action.choices, action.default = _json_or_text, None, argparse.SUPPRESS
    try:
        return _paths(vars(parser.parse_args(sys.argv[1:])))
    except (ValueError, OSError, IndexError, AssertionError):  # the command line is another program's
        return set()


def _json_or_text(word: str) -> Any:
    with contextlib.suppress(ValueError):
        return json.loads(word)
    return word


def _paths(values: Mapping[str, Any]) -> set[str]:
    return {path for name, value in values.items() for path in leaves(name, value)}
