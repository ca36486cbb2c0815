"""Describes how `vllm serve` reads a command in this Python. `record_parsers.py` runs it.

python tools/probe_parser.py OUTPUT.json --help      vLLM's parser; it has help texts only with this flag
python tools/probe_parser.py OUTPUT.json MODELS      what the plugin adds, and its defaults for tiny models
"""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import enum
import importlib
import json
import logging
import sys
import tempfile
import traceback
import typing
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

from ascend_compat.command.shapes import VALUE_SAMPLES, WORD_SAMPLES

Facts = dict[str, Any]
#: Errors that depend on a value itself, and so say nothing of others of its shape.
_ABOUT_ONE_VALUE = ("value_error", "assertion_error", "less_than", "less_than_equal", "too_short", "missing")
_REQUESTS = ("ChatCompletionRequest", "CompletionRequest")


class RejectedError(Exception):
    pass


def serve_parser() -> tuple[Callable[..., Any], argparse.ArgumentParser]:
    """Return a function that reads and checks what follows `vllm serve`, and that command's parser."""
    from vllm.entrypoints.cli import serve

    def reject(message: str) -> NoReturn:
        raise RejectedError(message)

    def read(*words: str) -> Any:
        arguments = top.parse_args(["serve", *words])
        command.validate(arguments)
        return arguments

    try:
        from vllm.utils.argparse_utils import FlexibleArgumentParser
    except ImportError:  # before vLLM 0.11.1
        from vllm.utils import FlexibleArgumentParser
    top, (command,) = FlexibleArgumentParser(), serve.cmd_init()
    parser = command.subparser_init(top.add_subparsers())
    top.error = parser.error = reject
    return read, parser


def describe_plugin(models: str) -> Facts:
    from vllm.engine.arg_utils import AsyncEngineArgs

    def configured(model: str) -> Any:
        arguments = read(f"{models}/{model}")
        arguments.model = arguments.model_tag
        return AsyncEngineArgs.from_cli_args(arguments).create_engine_config()

    read, parser = serve_parser()
    flags, dense = _flags(parser), configured("qwen3")
    compilation = dense.compilation_config
    defaults = {
        "async_scheduling": bool(dense.scheduler_config.async_scheduling),
        "compiles": bool(getattr(compilation, "mode", None)),
        "cudagraph_mode": str(getattr(compilation, "cudagraph_mode", None)).rpartition(".")[2],
        "v2_runner": bool(getattr(dense, "use_v2_model_runner", False)),
        "hybrid_prefix_caching": False,
    }
    with contextlib.suppress(Exception):  # the first releases have no hybrid models
        defaults["hybrid_prefix_caching"] = bool(configured("hybrid").cache_config.enable_prefix_caching)
    return {"defaults": defaults, "flags": flags}


def describe_vllm() -> Facts:
    import vllm.platforms

    vllm.platforms.current_platform.device_type = "cpu"  # no plugin is loaded
    read, parser = serve_parser()
    flags = _flags(parser)
    for name, flag in flags.items():
        if flag.get("on") and not _accepts(read, "M", name):
            flag["needs"] = [other for other in flags if _cures(read, name, other, flags[other])]
    return {
        "flags": flags,
        "habits": _habits(read),
        "request": dict(_request_fields()),
    }


def _flags(parser: argparse.ArgumentParser) -> Facts:
    from vllm.config import SpeculativeConfig

    actions = [each for each in parser._actions if each.option_strings and each.dest != "help"]
    flags = {}
    for action in actions:
        names = [name for name, each in parser._option_string_actions.items() if each is action]
        flags[next(name for name in names if name.startswith("--"))] = _flag(action, names, parser)
    flags["--speculative-config"]["fields"] = _fields(SpeculativeConfig)
    return flags


def _flag(action: argparse.Action, names: list[str], parser: Any) -> Facts:
    facts: Facts = {"dest": action.dest, "default": _plain(action.default)}
    if action.nargs == 0:
        facts |= {"on": [], "off": []}
        for name in names:
            action(parser, given := argparse.Namespace(), [], name)
            facts["on" if getattr(given, action.dest) else "off"].append(name)
        return facts
    facts |= {"names": names, "reads": dict(_readings(action.type or str))}
    if action.nargs:
        facts["nargs"] = action.nargs
    if isinstance(action, argparse._AppendAction):
        facts["appends"] = True
    if action.choices:
        facts["choices"] = [_plain(each) for each in action.choices]
    if facts["reads"].get("object") == "config":
        facts["fields"] = _fields(type(typing.cast(Any, action.type)("{}")))
    return facts


def _readings(convert: Any) -> Iterator[tuple[str, str]]:
    """Yield each shape that a flag takes, with what it becomes."""
    for shape, sample in WORD_SAMPLES.items():
        with contextlib.suppress(Exception):  # argparse reports some, and the others end the launch
            value = convert(sample)
            if dataclasses.is_dataclass(value):
                yield shape, "config"
            elif type(value) in (int, float):
                yield shape, "number"
            elif isinstance(value, (dict, list)) and shape in ("object", "JSON"):
                yield shape, "JSON"
            else:
                yield shape, "None" if value is None else "text"


def _fields(config: Any) -> Facts:
    """Return what each key of a config class takes. `*` stands for any other key, if those are allowed."""
    from pydantic import TypeAdapter

    adapter, hints, found = TypeAdapter(config), _hints(config), dict[str, Facts]()
    for field in dataclasses.fields(config):
        kinds = list(_kinds(hints.get(field.name, field.type)))
        named = (each for kind in kinds for each in _named_values(kind))
        choices = [each for each in dict.fromkeys(named) if not _error(adapter, field.name, each)]
        errors = {shape: _error(adapter, field.name, each) for shape, each in VALUE_SAMPLES.items()}
        takes = [
            shape
            for shape, error in errors.items()
            if not error or (error in _ABOUT_ONE_VALUE and (shape in ("list", "object") or not choices))
        ]
        facts = found[field.name] = {"takes": takes, "default": _default(field)}
        if choices and "text" not in takes:
            facts["choices"] = choices
        # vLLM fills in the target's and the draft's own configs, so a user gives none.
        nested = next(filter(_hints, kinds), None)
        if dataclasses.is_dataclass(nested) and not field.name.startswith(("target_", "draft_")):
            facts["fields"] = _fields(nested)
    if not _error(adapter, "no_such_key", 1):
        found["*"] = {"takes": list(VALUE_SAMPLES), "default": None}
    return found


def _hints(config: Any) -> dict[str, Any]:
    return {name: each.annotation for name, each in getattr(config, "__pydantic_fields__", {}).items()}


def _kinds(hint: Any) -> Iterator[Any]:
    if typing.get_origin(hint) in (None, typing.Literal, list, dict, set, tuple):
        yield hint
    else:
        yield from (kind for each in typing.get_args(hint) for kind in _kinds(each))


def _named_values(kind: Any) -> Iterator[object]:
    if typing.get_origin(kind) is typing.Literal:
        yield from typing.get_args(kind)
    elif isinstance(kind, enum.EnumMeta):
        for name, member in typing.cast(Any, kind).__members__.items():
            yield name
            yield from [member.value] if isinstance(member.value, (int, str)) else []


def _error(adapter: Any, key: str, value: object) -> str | None:
    """Return the kind of error that a key has with this value. Checks of the whole class do not count."""
    from pydantic import ValidationError

    try:
        adapter.validate_json(json.dumps({key: value}))
    except ValidationError as error:
        return next((each["type"] for each in error.errors() if each["loc"][:1] == (key,)), None)
    except Exception as error:  # a validator may raise anything
        if "__post_init__" in traceback.format_exc():
            return None
        return "type_error" if isinstance(error, TypeError) else "value_error"
    return None


def _default(field: Any) -> object:
    default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory
    return _plain(getattr(default, "default", default))  # pydantic's Field


def _plain(value: Any) -> object:
    """Anything but a constant is left to the launch to decide."""
    if isinstance(value, enum.Enum):
        return value.value if isinstance(value.value, (int, str)) else value.name
    return value if isinstance(value, (bool, int, float, str)) else None


def _accepts(read: Callable[..., Any], *words: str) -> Any:
    try:
        return read(*words)
    except Exception:
        return None


def _cures(read: Callable[..., Any], switch: str, other: str, flag: Facts) -> bool:
    value = [] if "on" in flag else [str(next(iter(flag.get("choices", ())), "x"))]
    return bool(_accepts(read, "M", switch, other, *value))


def _habits(read: Callable[..., Any]) -> list[str]:
    """Return which of the forms that only some releases read this one does."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "config.yaml")
        file.write_text("enable-prefix-caching: false")
        off = read("M", "--config", str(file)).enable_prefix_caching is False
        file.write_text("additional-config: {a: 1}")
        nested = _accepts(read, "M", "--config", str(file))
    dotted = read("M", "--additional-config.a=2k").additional_config["a"]
    found = {
        "false in a file": off,
        "sections in a file": nested and nested.additional_config == {"a": 1},
        "scaled numbers after a dot": dotted == 2000,
        "scaled numbers in JSON": _accepts(read, "M", "--compilation-config", '{"compile_sizes": [2k]}'),
        "--model": _accepts(read, "--model", "M"),
        "--served-model-name first": _accepts(read, "--served-model-name", "a", "--seed", "1", "M"),
    }
    return [name for name, holds in found.items() if holds]


def _request_fields() -> Iterator[tuple[str, object]]:
    """Yield each field of a chat or completion request, with its default."""
    for module in ("protocol", "completion.protocol", "chat_completion.protocol"):
        with contextlib.suppress(ImportError):  # vLLM 0.15 split the first module
            classes = vars(importlib.import_module(f"vllm.entrypoints.openai.{module}"))
            for request in (classes[name] for name in _REQUESTS if name in classes):
                yield from ((name, _plain(each.default)) for name, each in request.model_fields.items())


if __name__ == "__main__":
    logging.disable(logging.CRITICAL)
    facts = describe_plugin(sys.argv[2]) if sys.argv[2:] else describe_vllm()
    Path(sys.argv[1]).write_text(json.dumps(facts), encoding="utf-8")
