"""Reads a command with the pair's own parser, which knows its abbreviations, dotted JSON and `--config`."""

from __future__ import annotations

import argparse
from typing import Any, NoReturn

from ascend_compat.errors import CompatError


def given(arguments: list[str]) -> dict[str, Any]:
    """The flags that were given, by the name of their setting, each with its value as it was typed."""
    from vllm.entrypoints.cli.serve import cmd_init

    try:
        from vllm.utils.argparse_utils import FlexibleArgumentParser
    except ImportError:  # before vLLM 0.11.1
        from vllm.utils import FlexibleArgumentParser

    def refuse(message: object) -> NoReturn:
        raise CompatError(f"vllm serve: {message}. See `vllm serve --help=all`.")

    parser = FlexibleArgumentParser()
    serve = cmd_init()[0].subparser_init(parser.add_subparsers())
    parser.error = serve.error = refuse
    try:
        parser.parse_args(["serve", *arguments])
    except (ValueError, OSError) as error:  # from the file of --config
        refuse(error)
    for action in serve._actions:
        action.type, action.choices, action.default = None, None, argparse.SUPPRESS
    flags = vars(parser.parse_args(["serve", *arguments]))
    if model := flags.pop("model_tag", None):
        flags["model"] = model
    if "model" not in flags:
        refuse("no model is named")
    return dict(flags)
