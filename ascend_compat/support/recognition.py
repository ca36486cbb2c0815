"""Finds the features that a configuration, a model or a request uses."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, Any

from ascend_compat.errors import CompatError
from ascend_compat.resolve.features import feature

if TYPE_CHECKING:
    from ascend_compat.declare.feature import Feature

Test = Callable[[Any], object]
Finder = Callable[[Iterable[str], Any, Collection[str]], list[str]]


class RecognitionError(CompatError):
    """A feature's own test raised an error."""


def in_config(ids: Iterable[str], config: Any, excused: Collection[str] = ()) -> list[str]:
    """Return those of these features that a whole `VllmConfig` uses.

    Raises RecognitionError if the test of a feature fails, unless that feature is `excused`.
    """
    ids = list(ids)
    used = _recognised(ids, config, lambda each: each.in_use, excused)
    used += in_model(ids, config.model_config, excused)
    return [id for id in ids if id in used]


def in_model(ids: Iterable[str], model_config: Any, excused: Collection[str] = ()) -> list[str]:
    """Return those that a `ModelConfig` alone shows."""
    return _recognised(ids, model_config, lambda each: each.in_model, excused)


def in_request(ids: Iterable[str], params: Any, excused: Collection[str] = ()) -> list[str]:
    """Return those that a request's `SamplingParams` ask for."""
    return _recognised(ids, params, lambda each: each.in_request, excused)


def _recognised(
    ids: Iterable[str], subject: Any, test_of: Callable[[Feature], Test | None], excused: Collection[str]
) -> list[str]:
    used = []
    for id in ids:
        test = test_of(feature(id))
        try:
            if test and test(subject):
                used.append(id)
        except Exception as error:  # taking this for "not in use" could let a known fault through
            if id in excused:
                continue
            raise RecognitionError(
                f"cannot tell whether this launch uses {id} ({feature(id).flag}): "
                f"{type(error).__name__}: {error}. Check the launch's arguments. If they are right, "
                f"report this error; to go on regardless, set ASCEND_COMPAT_ALLOW={id}."
            ) from error
    return used
