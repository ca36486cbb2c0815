"""Puts our refusal in the place of Python's error, when a launch meets a break that `check` has found."""

from __future__ import annotations

import functools
import inspect
import re
import sys
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from ascend_compat.declare.actions import Run
from ascend_compat.declare.target import Target
from ascend_compat.errors import UnsupportedError
from ascend_compat.support import messages
from ascend_compat.support.assessment import Assessment
from ascend_compat.support.limitation import Limitation
from ascend_compat.support.sources import Site

_ERRORS = (AttributeError, ImportError, TypeError, ValueError)


def actions(pair: Assessment) -> Iterator[Run]:
    by_site: dict[str, list[tuple[Site, Limitation]]] = {}
    for each in pair.limitations:
        if isinstance(each.subject, Site):
            by_site.setdefault(each.subject.name, []).append((each.subject, each))
    for site, breaks in by_site.items():
        yield Run(Target.parse(site).module, functools.partial(_explain, pair, Target.parse(site), breaks))


def _explain(pair: Assessment, site: Target, breaks: list[tuple[Site, Limitation]]) -> None:
    *outer, name = site.parts
    owner: Any = sys.modules[site.module]
    for part in outer:
        owner = getattr(owner, part, None)
    raw = getattr(owner, "__dict__", {}).get(name)
    function = raw.__func__ if isinstance(raw, (staticmethod, classmethod)) else raw
    if not isinstance(function, FunctionType):  # edited code may no longer have it
        return

    def refuse_if_known(error: Exception) -> None:
        words = set(re.findall(r"\w+", str(error)))
        for subject, limitation in breaks:
            if words.intersection(subject.names):
                raise UnsupportedError(messages.met_break(pair, limitation)) from error

    def called(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except _ERRORS as error:
            refuse_if_known(error)
            raise

    async def awaited(*args: Any, **kwargs: Any) -> Any:
        try:
            return await function(*args, **kwargs)
        except _ERRORS as error:
            refuse_if_known(error)
            raise

    explained = functools.wraps(function)(awaited if inspect.iscoroutinefunction(function) else called)
    setattr(owner, name, type(raw)(explained) if isinstance(raw, (staticmethod, classmethod)) else explained)
