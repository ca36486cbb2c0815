"""What a model or a `vllm serve` command asks of an install, read without vLLM."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ascend_compat.doctor.chips import of_machine
from ascend_compat.doctor.record import load_record
from ascend_compat.doctor.usage import arguments_of, dtype_of, features_of, options_of
from ascend_compat.errors import CompatError
from ascend_compat.model_files import is_too_deep, read_config, read_object
from ascend_compat.resolve.yaml_file import read_yaml
from ascend_compat.verify.rehearsal.command import parse

_TOO_DEEP = "the JSON of a flag is nested too deeply to be a setting of vLLM. Correct the flag."
_SHORT = {
    "-tp": "--tensor-parallel-size",
    "-pp": "--pipeline-parallel-size",
    "-dp": "--data-parallel-size",
    "-dcp": "--decode-context-parallel-size",
    "-pcp": "--prefill-context-parallel-size",
    "-ep": "--enable-expert-parallel",
    "-q": "--quantization",
    "-cc": "--compilation-config",
    "-sc": "--speculative-config",
}


@dataclass(frozen=True)
class Question:
    architectures: Sequence[str] = ()
    """vLLM takes the first that it has."""
    model_type: str | None = None
    """None if the checkpoint brings its own config class."""
    flags: Sequence[str] = ()
    parsers: Sequence[str] = ()
    """As `tool:NAME` or `reasoning:NAME`."""
    features: Sequence[str] = ()
    chip: str | None = None
    options: Mapping[str, object] = field(default_factory=dict, repr=False)
    """The arguments that are set, by dotted path."""
    variables: Mapping[str, str] = field(default_factory=lambda: os.environ, repr=False)
    own_config_class: bool = False
    dtype: str | None = field(default=None, repr=False)
    command: Sequence[str] = field(default=(), repr=False)
    """The words of a command that serves what is asked, without their secrets."""


def ask(model: str | None, words: Sequence[str], chip: str | None) -> Question:
    command = parse(words, os.environ) if words else None
    flags = read_flags(command.arguments) if command else {}
    flags = _in_file(str(flags["--config"])) | flags if "--config" in flags else flags
    named = command.arguments[0] if command and not command.arguments[0].startswith("-") else None
    if command and model:
        raise CompatError("the command names its model. Leave out --model.")
    model = named or flags.get("--model", model)
    if command and model is None:
        raise CompatError("the command names no model. Write: vllm serve MODEL FLAGS")
    variables = command.variables if command else os.environ
    config = _config(str(model), flags.get("--revision"), variables) if model is not None else {}
    parsers = [
        f"{kind}:{flags[flag]}"
        for kind, flag in (("tool", "--tool-call-parser"), ("reasoning", "--reasoning-parser"))
        if flag in flags and f"--{kind}-parser-plugin" not in flags
    ]
    arguments, own_class = arguments_of(flags), "AutoConfig" in (config.get("auto_map") or ())
    if model:
        features = [
            *features_of(config, arguments, variables, chip or of_machine()),
            *["serve"] * bool(command),
        ]
    else:
        features = [f"atlas-{chip.lower()}"] if chip in ("310P", "A5") else []
    return Question(
        config.get("architectures", ()),
        None if own_class else config.get("model_type"),
        list(flags),
        parsers,
        features,
        chip,
        dict(options_of(arguments)),
        {**os.environ, **variables},
        own_class,
        dtype_of(config, arguments),
        ["vllm", "serve", *(command.arguments if command else [str(model or "MODEL")])],
    )


def read_flags(arguments: Sequence[str]) -> dict[str, Any]:
    """Each flag's value by its whole name. `--a.b c` gives `{"--a": {"b": "c"}}`."""
    flags: dict[str, Any] = {}
    words = [*arguments, "--"]
    for place, word in enumerate(arguments):
        if found := re.match(r"(--?[a-zA-Z][\w-]*)(?:\.([\w.-]+))?(?:=(.*))?", word, re.DOTALL):
            name, key, value = _whole(found[1]), found[2], found[3]
            if value is None:
                value = "true" if re.match(r"-(-|[a-zA-Z])", words[place + 1]) else words[place + 1]
            known = flags.get(name)
            part = {str(key).replace("-", "_"): _value(value)}
            flags[name] = {**(known if isinstance(known, dict) else {}), **part} if key else _value(value)
    return flags


def _in_file(file: str) -> dict[str, Any]:
    try:
        listed = dict(read_yaml(Path(file)))
    except (OSError, CompatError, TypeError, ValueError) as error:
        raise CompatError(f"--config {file} cannot be read as YAML: {error}") from None
    return {_whole(f"--{name}"): _value(value) for name, value in listed.items()}


def _whole(flag: str) -> str:
    """argparse takes any start of a name that only one has."""
    flag, known = re.sub(r"^-O\d$", "-O", flag.replace("_", "-")), load_record().names("flags")
    longer = [name for name in known if name.startswith(flag) and flag.startswith("--")]
    return _SHORT.get(flag) or (longer[0] if len(longer) == 1 else flag)


def _value(text: Any) -> Any:
    try:
        value = json.loads(text)
    except (ValueError, TypeError):
        return text
    except RecursionError:
        raise CompatError(_TOO_DEEP) from None
    if is_too_deep(value):
        raise CompatError(_TOO_DEEP)
    return value


def _config(model: str, revision: object, variables: Mapping[str, str]) -> dict[str, Any]:
    """`model` is a folder, a config.json, an architecture or a name on a hub."""
    path = Path(os.path.expanduser(model))
    if model in load_record().names("architectures") and not path.exists():
        return {"architectures": [model]}
    if not path.exists() and not model.startswith(("/", ".", "~")):
        path = _download(model, str(revision) if revision else None, variables)
    file = path / "config.json" if path.is_dir() else path
    config = read_config(file)
    config.pop("quant_model_description", None)  # that key is ours, for the file beside this one
    if (description := file.with_name("quant_model_description.json")).exists():
        config["quant_model_description"] = read_object(description)
    return config


def _download(model: str, revision: str | None, variables: Mapping[str, str]) -> Path:
    scope = variables.get("VLLM_USE_MODELSCOPE", "").lower() in ("1", "true")
    try:
        if scope:
            from modelscope.hub.file_download import model_file_download

            return Path(model_file_download(model, "config.json", revision=revision))
        from huggingface_hub import hf_hub_download

        return Path(hf_hub_download(model, "config.json", revision=revision))
    except ImportError as error:
        raise CompatError(f"{model} is no folder, and that hub needs: pip install {error.name}") from None
    except Exception as error:  # each hub and HTTP client has errors of its own
        raise CompatError(
            f"{model} is no folder, and the hub does not give it: {' '.join(str(error).split())} "
            "Check its name. A gated model needs HF_TOKEN."
        ) from None
