"""What one launch is to prove. Features, commands and models each make a plan, and `pipeline` runs it."""

from __future__ import annotations

import abc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ascend_compat.declare.feature import Rounding
from ascend_compat.declare.trial import Output
from ascend_compat.verify.launch import Job, Launcher
from ascend_compat.verify.references import Reference


@dataclass(frozen=True)
class Step:
    """One use of the started engine. It gets a result of its own."""

    name: str
    rounding: Rounding
    evidence: Sequence[str] = ()
    needs_transformers: bool = True
    """False if transformers judges the output only where no other pair can."""
    needs_a_pair: bool = True
    """False if transformers alone can judge all of the output."""


class Plan(abc.ABC):
    steps: Sequence[Step]

    @abc.abstractmethod
    def job(self, launcher: Launcher) -> Job:
        """Return the launch on this pair, which may be the pair to prove or one of its references."""

    @abc.abstractmethod
    def references(self, step: Step) -> Iterator[Reference | None]:
        """Yield what to compare with, the best first. None stands for transformers."""

    @abc.abstractmethod
    def scores(self, step: Step, outputs: Sequence[Output]) -> tuple[Sequence[Output], Any]:
        """Return the outputs that transformers can judge, and its scores. Raise CompatError if it cannot."""
