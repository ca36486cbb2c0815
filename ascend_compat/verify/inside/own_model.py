"""Reads a user's command, and copies the model that it names, with the config that vLLM would arrive at."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from ascend_compat.command.reading import DRAFTER_FLAGS, drafter_in_flags
from ascend_compat.errors import CompatError, ShimError, UnsupportedError
from ascend_compat.model_files import overridden, read_config, read_object
from ascend_compat.verify.inside.job import main
from ascend_compat.verify.inside.miniature import files, flags

_UNSET = ("", "None")  # vLLM reads both as no value
#: A config class that has each key of the file as an attribute, and no defaults.
_PLAIN_CONFIG = """
from transformers import PretrainedConfig


class PlainConfig(PretrainedConfig):
    model_type = "plain"

    def __init__(self, max_position_embeddings=None, **settings):
        self.max_position_embeddings = max_position_embeddings  # the base class reads it to check the rope
        super().__init__(**settings)
"""


def settle(arguments: list[str], cwd: str, folder: str | None) -> dict[str, Any]:
    """Return the flags that were `given`, as they were typed, or else the `mistake` in the command.

    Without a `folder`, the command is only read.
    """
    os.chdir(cwd)
    try:
        given = flags.given(arguments)
        return {"given": _with_a_copy(given, Path(folder)) if folder else given}
    except (ShimError, UnsupportedError):
        raise
    except CompatError as error:
        return {"mistake": str(error)}


def _with_a_copy(given: dict[str, Any], folder: Path) -> dict[str, Any]:
    given = {name: value for name, value in given.items() if not ("_config" in name and value in _UNSET)}
    if in_flags := drafter_in_flags(given):
        if "num_speculative_tokens" in in_flags:
            in_flags["num_speculative_tokens"] = int(in_flags["num_speculative_tokens"])
        given = {name: value for name, value in given.items() if name not in DRAFTER_FLAGS}
        given["speculative_config"] = json.dumps(json.loads(given.get("speculative_config", "{}")) | in_flags)
    name = given["model"]
    files.copy(name, given.pop("revision", None), folder, code=bool(given.get("trust_remote_code")))
    config = read_config(folder / "config.json", f"config.json of {name}")
    if given.get("hf_overrides", "").lstrip().startswith("{"):  # so that the sizes in it are shrunk too
        config = overridden(config, json.loads(given.pop("hf_overrides")))
    if (modelopt := folder / "hf_quant_config.json").exists() and not config.get("quantization_config"):
        config["quantization_config"] = read_object(modelopt, f"{modelopt.name} of {name}")
    if "vision_config" not in config and "vision_config" in _parts_of_its_class(config):
        config["vision_config"] = {}  # the class then gives the model a tower with its default sizes
    if given.get("trust_remote_code") and not any(folder.glob("*.py")) and "auto_map" in config:
        config = _without_its_code(config, folder)
    (folder / "config.json").write_text(json.dumps(_without("quantization_config", config)), encoding="utf-8")
    return given | {"model": str(folder)}


def _parts_of_its_class(config: dict[str, Any]) -> list[str]:
    from transformers import CONFIG_MAPPING

    model_type = config.get("model_type")
    return list(CONFIG_MAPPING[model_type].sub_configs) if model_type in CONFIG_MAPPING else []


def _without_its_code(config: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The config names classes whose files did not come with it. vLLM has the model itself, or fails."""
    from transformers import CONFIG_MAPPING
    from vllm.transformers_utils.config import _CONFIG_REGISTRY

    def emptied(part: dict[str, Any]) -> dict[str, Any]:
        inner = {key: emptied(each) for key, each in part.items() if _is_a_part(key, each)}
        return part | inner | {"auto_map": None}

    config = _without("auto_map", emptied(config))
    if config.get("model_type") in _CONFIG_REGISTRY or config.get("model_type") in CONFIG_MAPPING:
        return config
    (folder / "plain_config.py").write_text(_PLAIN_CONFIG, encoding="utf-8")
    return config | {"auto_map": {"AutoConfig": "plain_config.PlainConfig"}}


def _is_a_part(key: str, value: object) -> bool:
    return isinstance(value, dict) and key.endswith("_config") and key != "quantization_config"


def _without(name: str, config: dict[str, Any]) -> dict[str, Any]:
    """Return the config without this key, wherever it is empty."""
    return {
        key: _without(name, value) if _is_a_part(key, value) else value
        for key, value in config.items()
        if value or key != name
    }


if __name__ == "__main__":
    main(settle)
