"""Decides whether a launch may go on. The launch, `doctor`, `verify` and `matrix` all ask here."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from ascend_compat import switches
from ascend_compat.declare.subjects import Chip, Launch
from ascend_compat.errors import CompatError
from ascend_compat.resolve.features import feature_files
from ascend_compat.support.limitation import Limitation
from ascend_compat.support.proof import FURTHER_CHIPS, AnyModel


class Verdict(NamedTuple):
    """The limitations that apply to one launch."""

    refused: list[Limitation]
    """The launch may go on only if this is empty."""
    allowed: list[Limitation]
    """Faults that ASCEND_COMPAT_ALLOW lets through."""
    unproved: list[Limitation]
    """These get a warning."""


def admit(limitations: Iterable[Limitation], launch: Launch) -> Verdict:
    """Judge a launch by a pair's limitations, and by the switches among the launch's variables."""
    strict = switches.is_on("ASCEND_COMPAT_STRICT", launch.variables)
    words = switches.listed("ASCEND_COMPAT_ALLOW", launch.variables)
    verdict = Verdict([], [], [])
    for limitation in limitations:
        if not limitation.subject.applies(launch) or (limitation.proved_by and limitation.proved_by(launch)):
            continue
        # Missing proofs are refused together, once all are known, so that one command can give them all.
        required = limitation.proved_by and launch.features_complete
        if (limitation.is_fault or strict or required) and not _is_allowed(limitation, words):
            verdict.refused.append(limitation)
        elif limitation.is_fault:
            verdict.allowed.append(limitation)
        else:
            verdict.unproved.append(limitation)
    return verdict


def faults_of(limitations: Iterable[Limitation], launch: Launch) -> list[Limitation]:
    """Return what `admit` refuses when no switch is set."""
    return [each for each in limitations if each.is_fault and each.subject.applies(launch)]


def _is_allowed(limitation: Limitation, words: Collection[str]) -> bool:
    on_any_chip = "+".join(part.id for part in limitation.subject.parts if not isinstance(part, Chip))
    names = [switches.EVERYTHING, limitation.subject.id, on_any_chip]
    if limitation.new_model:
        names.append(switches.NEW_MODEL)
    if not limitation.is_fault:
        names.append(switches.UNPROVED)
    return limitation.can_be_allowed and any(name in words for name in names)


def check_allowed_words(limitations: Iterable[Limitation], variables: Mapping[str, str]) -> None:
    """Raise CompatError if ASCEND_COMPAT_ALLOW names something that is unknown."""
    words = switches.listed("ASCEND_COMPAT_ALLOW", variables)
    words -= {*feature_files(), switches.NEW_MODEL, switches.UNPROVED, switches.EVERYTHING}
    # A proof that has been kept since must not make these an error.
    words -= {AnyModel().id, *(Chip(name).id for name in FURTHER_CHIPS)}
    if unknown := words and words - {each.subject.id for each in limitations}:
        raise CompatError(
            f"ASCEND_COMPAT_ALLOW names no feature called {', '.join(sorted(unknown))}, and nothing else "
            f"that this pair refuses. Use the word that a refusal gave, or {', '.join(feature_files())}."
        )
