"""The one form in which "this does not work" and "this is not proved" are known."""

from __future__ import annotations

import enum
from collections.abc import Callable
from typing import Literal, NamedTuple

from ascend_compat.declare.subjects import Launch, Subject


class Cause(enum.Enum):
    WRONG_OUTPUT = "wrong-output"
    CRASH = "crash"
    IGNORED = "ignored"
    """vLLM accepts the setting, and nothing that runs with the plugin reads it."""
    NOT_BRIDGED = "not-bridged"
    """vLLM changed under it, and no shim keeps its meaning."""
    UNPROVED = "unproved"


class Evidence(NamedTuple):
    """Who says so: a recorded run, a finding of `check`, a shim, or a maintainer in the matrix."""

    source: Literal["run", "finding", "shim", "matrix"]
    text: str
    shim: str | None = None


class Limitation(NamedTuple):
    subject: Subject
    cause: Cause
    evidence: Evidence
    new_model: bool = False
    """Whether the subject is a model that the plugin's own vLLM does not have."""
    can_be_allowed: bool = True
    proved_by: Callable[[Launch], bool] | None = None
    """Set where a missing proof refuses a launch. It tells whether some other run has proved that launch."""

    @property
    def is_fault(self) -> bool:
        return self.cause is not Cause.UNPROVED
