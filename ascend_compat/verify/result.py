"""What came of proving one feature, command or model."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ascend_compat.errors import CompatError, UnsupportedError
from ascend_compat.resolve.results import Outcome
from ascend_compat.verify import judge
from ascend_compat.verify.calls import Calls
from ascend_compat.verify.process import Failure

#: What the stand-in raises at its own limits. They are named here, because it loads only beside torch.
STAND_IN_LIMITS = {"StandInNotImplementedError", "StandInAttributeError", "StandInMemoryError"}


@dataclass(frozen=True)
class Result:
    name: str
    passed: bool
    error: str | None
    log: Path
    seconds: float
    """Of the launch, which may have served several features."""
    detail: str | None = None
    """For a pass, what was compared."""
    result: Outcome = "unproved"
    shims: tuple[str, ...] = ()
    """Those that acted in the launch."""
    judged: bool = True
    """False if something other than the pair failed, such as a download or a reference."""
    wrong_output: bool = False
    """True if the answer itself was wrong. A feature that only failed to show its work also `differs`."""
    only_calls_differ: bool = False
    """True if the answer was right, and the run failed for a device call that no file declares."""
    lacks_a_baseline: bool = False
    """True if it ran on real cards, and only a run of the native pair there could judge its answer."""
    used: tuple[str, ...] = ()
    """The files of the stand-in and of `verify/inside` that the run used, relative to the package."""
    calls: Calls | None = None
    """None if the device calls were not compared with the native pair's."""
    reference: str | None = None
    """The pair that it was compared with, or else transformers."""


def outcome_of(error: Failure | CompatError) -> Outcome:
    """What a failed run says about the pair."""
    if isinstance(error, CompatError) or error.classes & STAND_IN_LIMITS:
        return "unproved"
    if isinstance(error, judge.Wrong):
        return "differs"
    return "refused" if UnsupportedError.__name__ in error.classes else "fails"
