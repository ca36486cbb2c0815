"""What a limitation is about, in terms that an operator would recognise, and how a launch is matched with it.

These are plain classes, since generating dataclasses would slow every launch.
"""

from __future__ import annotations

import abc
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from ascend_compat.declare.fields import is_dotted, require
from ascend_compat.switches import as_id

CHIPS = ("A2", "A3", "A5", "A6", "310P")
WHEEL_CHIP = "A2"  # what the plugin's wheels on the package index are built for


class Launch(NamedTuple):
    """What a launch, or one request to it, is known to use."""

    features: Collection[str] = ()
    architectures: Collection[str] = ()
    options: Mapping[str, object] = {}
    """The engine's and the server's arguments that the user set, by dotted path."""
    variables: Mapping[str, str] = {}
    request_fields: Collection[str] = ()
    route: str | None = None
    version_of: Callable[[str], object] = lambda package: None
    """Returns the version of an installed package by its normalised name, or None."""
    config_loads: bool = False
    """Whether the model's `config.json` is known to load with the transformers that is installed."""
    features_complete: bool = False
    """False while only a part of the configuration is known, so that more features may yet be found."""
    chip: str | None = None
    dtype: str | None = None
    """The model's data type, such as `float16`."""
    command: Sequence[str] = ("vllm", "serve", "MODEL", "FLAGS")
    """The words of a command that makes this launch, without their secrets."""


class Subject(abc.ABC):
    """Subjects of one class are equal if they were made from the same arguments."""

    name: str
    """What an operator calls it."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    @abc.abstractmethod
    def applies(self, launch: Launch) -> bool:
        """Return whether the launch uses this."""

    @property
    def id(self) -> str:
        """The word for it in ASCEND_COMPAT_ALLOW."""
        return as_id(self.name).strip("-").replace(" ", "-").replace(",", "")

    @property
    def parts(self) -> tuple[Subject, ...]:
        return (self,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Subject) and (type(self), self.arguments) == (type(other), other.arguments)

    def __hash__(self) -> int:
        return hash(self.arguments)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.arguments))})"


class Uses(Subject):
    """A feature, by its id. In a declaration the bare id means the same."""

    def __init__(self, feature: str) -> None:
        self.name, self.feature = feature, as_id(feature)
        super().__init__(self.feature)

    def applies(self, launch: Launch) -> bool:
        return self.feature in launch.features


class Without(Subject):
    """A launch that does not use a feature. It serves as a part of `Together`."""

    def __init__(self, feature: str) -> None:
        self.feature = as_id(feature)
        self.name = f"no {self.feature}"
        super().__init__(self.feature)

    def applies(self, launch: Launch) -> bool:
        return launch.features_complete and self.feature not in launch.features


class Chip(Subject):
    """A launch on one of these chips. It serves as a part of `Together`."""

    def __init__(self, *chips: str) -> None:
        known = chips and all(isinstance(chip, str) and chip.upper() in CHIPS for chip in chips)
        self.chips = tuple(chip.upper() for chip in chips) if known else chips
        require(known, self, "chips", f"one or more of {', '.join(CHIPS)}")
        self.name = f"chip {' or '.join(self.chips)}"
        super().__init__(*self.chips)

    def applies(self, launch: Launch) -> bool:
        return launch.chip in self.chips


class Model(Subject):
    """The models whose architecture starts with a match of `pattern`. The default is exactly `name`."""

    def __init__(self, name: str, pattern: str | None = None) -> None:
        self.name, self.pattern = name, pattern
        require(isinstance(name, str) and name, self, "name", "the name of a model")
        require(pattern is None or isinstance(pattern, str), self, "pattern", "a regular expression")
        super().__init__(*filter(None, (name, pattern)))

    def applies(self, launch: Launch) -> bool:
        if self.pattern is None:
            return self.name in launch.architectures
        return any(re.match(self.pattern, architecture) for architecture in launch.architectures)


class Option(Subject):
    """An argument of the engine or the server that the user set, to one of `values` if any are given."""

    def __init__(self, path: str, *values: object) -> None:
        self.path, self.values = path, values
        require(is_dotted(path), self, "path", "the name of an engine argument")
        flag, dot, key = path.partition(".")
        shown = [str(value) for value in values if str(value).lower() != "true"]  # a switch needs no value
        self.name = f"--{flag.replace('_', '-')}{dot}{key} {' or '.join(shown)}".strip()
        super().__init__(path, *values)

    def applies(self, launch: Launch) -> bool:
        return self.path in launch.options and (not self.values or launch.options[self.path] in self.values)


class _Named(Subject):
    def __init__(self, name: str) -> None:
        self.name = name
        require(isinstance(name, str) and name, self, "name", "a name")
        super().__init__(name)


class Variable(_Named):
    """An environment variable that is set, and not to a word for "off"."""

    def applies(self, launch: Launch) -> bool:
        return launch.variables.get(self.name, "").strip().lower() not in ("", "0", "false")


class DataType(_Named):
    """The type that the model runs in, such as `float16`. It serves as a part of `Together`."""

    def applies(self, launch: Launch) -> bool:
        return self.name == launch.dtype


class RequestField(_Named):
    """A field of `SamplingParams` or `PoolingParams` that a request sets."""

    def applies(self, launch: Launch) -> bool:
        return self.name in launch.request_fields


class Route(_Named):
    """An HTTP route of the server, by the path that vLLM declares for it."""

    def applies(self, launch: Launch) -> bool:
        return self.name == launch.route


class Described(_Named):
    """Something that is known only in words, so it can be listed but never matches a launch."""

    def applies(self, launch: Launch) -> bool:
        return False


class Together(Subject):
    """Several subjects or feature ids, which a launch uses all at once."""

    def __init__(self, *subjects: Subject | str) -> None:
        self.subjects = subjects
        valid = len(subjects) > 1 and all(isinstance(each, (Subject, str)) for each in subjects)
        require(valid, self, "subjects", "two or more subjects or feature ids")
        super().__init__(*(Uses(each) if isinstance(each, str) else each for each in subjects))
        self.name = " with ".join(part.name for part in self.parts)

    def applies(self, launch: Launch) -> bool:
        return all(part.applies(launch) for part in self.parts)

    @property
    def id(self) -> str:
        return "+".join(part.id for part in self.parts)

    @property
    def parts(self) -> tuple[Subject, ...]:
        return tuple(part for subject in self.arguments for part in subject.parts)
