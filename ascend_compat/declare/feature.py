"""Something that an operator turns on: how to recognise it, and how to prove it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ascend_compat.declare.fields import is_list_of, require
from ascend_compat.declare.probes import Probe
from ascend_compat.declare.trial import Output, Trial

#: What limits the agreement of log-probabilities. `verify.judge` gives each its tolerance.
Rounding = Literal["float32", "router", "float16", "bfloat16", "int8"]
#: The chips that the stand-in can play.
Chip = Literal["A2", "A3", "A5", "310P"]


def always(config: object) -> bool:
    """For `in_use`: what any launch may do."""
    return True


def is_float16(model: Any) -> bool:
    """For `in_model`: whether the model runs in float16."""
    return str(model.dtype).removeprefix("torch.") in ("float16", "half")


def additional(config: Any, *keys: str) -> bool:
    """For `in_use`: whether any of these keys of `additional_config` is on. Dots are for nesting."""

    def read(value: Any, part: str) -> Any:
        return value.get(part) if isinstance(value, Mapping) else None

    return any(functools.reduce(read, key.split("."), config.additional_config) for key in keys)


@dataclass(eq=False, kw_only=True)
class Feature:
    """What a module of the `features` folder declares, as `FEATURE`."""

    flag: str
    """What turns it on, in the user's words."""
    in_use: Callable[[Any], object] | None = None
    """Recognises it in a `VllmConfig`. It must work on every vLLM, since an error in it stops the launch."""
    in_model: Callable[[Any], object] | None = None
    """Recognises a kind of model in a `ModelConfig`, which is known before the plugin patches anything."""
    in_request: Callable[[Any], object] | None = None
    """Recognises it in a request's `SamplingParams`."""
    called_as: Sequence[str] = ()
    """Functions of vLLM that only a request for it calls."""
    code: str | None = None
    """A pattern for the plugin's files that serve only this feature."""
    beyond: str | None = None
    """Why a CPU cannot show it. The fields below are then not used."""

    chips: Sequence[Chip] = ("A2", "A3")
    """The chips that it is proved on. It runs on the first, unless `--chip` names another."""
    model: str = "dense"
    engine: Mapping[str, Any] = field(default_factory=dict)
    """Engine arguments. In a text, `{models}` stands for the folder of the tiny models."""
    variables: Mapping[str, str] = field(default_factory=dict)
    where: Mapping[Probe, Mapping[str, Any]] = field(default_factory=dict)
    """More engine arguments and, in capitals, variables, where a probe holds. The last one wins."""
    launcher: Literal["script", "server", "cluster"] = "script"
    pack: str | None = None
    """Features that name the same pack share a launch."""
    run: Callable[[Trial], list[Output]] = lambda trial: trial.greedy()
    """Uses the feature in the started engine, and returns what is to be compared."""
    evidence: Sequence[str] = ()
    """Patterns for `module:name`. On every rank, each must match a function that ran or a layer's class."""
    rounding: Rounding = "float32"
    against_native: bool = True
    """False where transformers alone can judge all of the output."""

    def __post_init__(self) -> None:
        recognisable = self.in_use or self.in_model or self.in_request or self.called_as
        require(recognisable, self, "in_use", "a way to recognise it")
        for name in ("called_as", "evidence"):
            require(is_list_of(getattr(self, name), str), self, name, "a list of strings")
