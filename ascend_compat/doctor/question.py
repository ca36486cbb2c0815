"""What a model or a `vllm serve` command asks of an install, read without vLLM."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ascend_compat.command.grammar import Defaults, defaults_of, grammar, releases
from ascend_compat.command.reading import Reading, read
from ascend_compat.command.spelling import RejectedError
from ascend_compat.doctor.fit import misfits
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.model import config_of
from ascend_compat.doctor.quantisation import Quantisation, quantisation_of
from ascend_compat.doctor.usage import dtype_of, features_of, options_of
from ascend_compat.errors import CompatError
from ascend_compat.model_files import overridden


@dataclass(frozen=True)
class Question:
    architectures: Sequence[str] = ()
    """vLLM takes the first that it has."""
    model_type: str | None = None
    """None if the checkpoint brings its own config class."""
    flags: Sequence[str] = ()
    """For a vLLM whose parser is not recorded, only these names are checked."""
    parsers: Sequence[str] = ()
    """As `tool:NAME` or `reasoning:NAME`."""
    features: Sequence[str] = ()
    chip: str | None = None
    by_default: Sequence[str] = ()
    """Those of the features that only the installed plugin's defaults turn on."""
    quantisation: Quantisation | None = None
    arguments: Sequence[str] = field(default=(), repr=False)
    """What follows `vllm serve`, without its secrets. Empty if no command was given."""
    reading: Reading | None = field(default=None, repr=False)
    """The arguments as the installed vLLM reads them or, if it does not, as the nearest one that does."""
    options: Mapping[str, object] = field(default_factory=dict, repr=False)
    """The arguments that are set, by dotted path."""
    variables: Mapping[str, str] = field(default_factory=lambda: os.environ, repr=False)
    own_config_class: bool = False
    dtype: str | None = field(default=None, repr=False)
    model: str | None = field(default=None, repr=False)
    misfits: Sequence[str] = ()
    """The flags that do not suit the model, on any vLLM."""

    @property
    def given(self) -> dict[str, object]:
        """The command's flags, and the keys of their JSON by dotted path."""
        if not self.reading:
            return {}
        return dict(self.reading.given()) | dict.fromkeys(self.reading.unknown)

    @property
    def command(self) -> list[str]:
        """The words of a command that serves what is asked."""
        return ["vllm", "serve", *(self.arguments or [self.model or "MODEL"])]


def ask(model: str | None, arguments: Sequence[str], chip: str | None, installed: Installed) -> Question:
    """`arguments` follow `vllm serve`. Variables are taken from this process."""
    if arguments and model:
        raise CompatError("the command names its model. Leave out --model.")
    reading = _best_reading(arguments, installed) if arguments else None
    if arguments and not reading:  # no vLLM takes the command, and the answer will say why
        return Question(chip=chip, arguments=arguments)
    values = reading.values if reading else {}
    model = values.get("model", model)
    if arguments and model is None:
        raise CompatError("the command names no model. Write: vllm serve MODEL FLAGS")
    if model is None:
        return Question(features=[f"atlas-{chip.lower()}"] if chip in ("310P", "A5") else [], chip=chip)
    config = overridden(config_of(model, values.get("revision")), values.get("hf_overrides"))
    own_class = "AutoConfig" in (config.get("auto_map") or ())
    defaults = defaults_of(installed.plugin.version if installed.plugin else None)
    features, explicit = (
        features_of(config, values, installed.host.chip, each) for each in (defaults, Defaults())
    )
    return Question(
        config["architectures"],
        None if own_class else config.get("model_type"),
        flags_among(arguments),
        _parsers(values),
        [*features, "serve"] if arguments else features,
        chip,
        [id for id in features if id not in explicit],
        quantisation_of(config, values.get("quantization")),
        arguments,
        reading,
        dict(options_of(reading)) if reading else {},
        dict(os.environ),
        own_class,
        dtype_of(config, values),
        model,
        list(misfits(config, values)),
    )


def flags_among(words: Sequence[str]) -> list[str]:
    """Return the names of the flags among some words of a command."""
    return [found[0].replace("_", "-") for word in words if (found := re.match(r"--?[a-zA-Z][\w-]*", word))]


def _best_reading(arguments: Sequence[str], installed: Installed) -> Reading | None:
    """A command may be meant for another vLLM, and what it uses then decides where to move."""
    plugin = installed.plugin.version if installed.plugin else None
    own = [installed.vllm] if installed.vllm in releases() else []
    readings = []
    for release in [*own, *reversed(releases())]:
        with contextlib.suppress(RejectedError):
            readings.append(read(arguments, grammar(release, plugin)))
            if own or not readings[-1].unknown:
                break
    return min(readings, key=lambda reading: len(reading.unknown), default=None)


def _parsers(values: Mapping[str, Any]) -> list[str]:
    named = {"tool": values.get("tool_call_parser"), "reasoning": values.get("reasoning_parser")}
    return [
        f"{kind}:{name}"
        for kind, name in named.items()
        if name and str(name).lower() != "none" and not values.get(f"{kind}_parser_plugin")
    ]
