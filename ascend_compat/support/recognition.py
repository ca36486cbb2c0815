"""Finds the features that a configuration, a model or a request uses."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from ascend_compat.errors import CompatError
from ascend_compat.resolve.features import feature

if TYPE_CHECKING:
    from ascend_compat.declare.feature import Feature

Test = Callable[[Any], object]


class RecognitionError(CompatError):
    """A feature's own test raised an error."""


def in_config(ids: Iterable[str], config: Any) -> list[str]:
    """Return those of these features that a whole `VllmConfig` uses."""
    ids = list(ids)
    used = {*_recognised(ids, config, lambda each: each.in_use), *in_model(ids, config.model_config)}
    return [id for id in ids if id in used]


def in_model(ids: Iterable[str], model_config: Any) -> list[str]:
    """Return those that a `ModelConfig` alone shows."""
    return _recognised(ids, model_config, lambda each: each.in_model)


def in_request(ids: Iterable[str], params: Any) -> list[str]:
    """Return those that a request's `SamplingParams` ask for."""
    return _recognised(ids, params, lambda each: each.in_request)


def _recognised(ids: Iterable[str], subject: Any, test_of: Callable[[Feature], Test | None]) -> list[str]:
    used = []
    for id in ids:
        test = test_of(feature(id))
        try:
            if test and test(subject):
                used.append(id)
        except Exception as error:  # taking this for "not in use" could let a known fault through
            raise RecognitionError(
                f"cannot tell whether this launch uses {id} ({feature(id).flag}): "
                f"{type(error).__name__}: {error}. Check the launch's arguments. If they are right, "
                f"report this error; to go on regardless, set ASCEND_COMPAT_ALLOW={id}."
            ) from error
    return used
