"""Puts our error in the place of Python's, where `check` has found a break in code that features share."""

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
from ascend_compat.support.assessment import Assessment


def actions(pair: Assessment) -> Iterator[Run]:
    for site, finding in (pair.standing.results.open or {}).items():
        module, path = Target.parse(site)
        if path:
            advice = f"Do without what led here, or use vLLM {pair.plugin.written_for}."
            message = f"this launch has met a known break of {pair}, which no shim covers. {finding} {advice}"
            names = {name.rpartition(".")[2] for name in re.findall(r"`([\w.]+)`", finding)}
            yield Run(module, functools.partial(_explain, module, path, names, message))


def _explain(module: str, path: str, names: set[str], message: str) -> None:
    *outer, name = path.split(".")
    owner: Any = sys.modules[module]
    for part in outer:
        owner = getattr(owner, part, None)
    function = getattr(owner, "__dict__", {}).get(name)
    # A site may be a class, a nested function or a coroutine, which have no call of their own to surround.
    if not isinstance(function, FunctionType) or inspect.iscoroutinefunction(function):
        return

    @functools.wraps(function)
    def explained(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except (AttributeError, ImportError, TypeError) as error:
            if names.isdisjoint(re.findall(r"\w+", str(error))):
                raise
            raise UnsupportedError(message) from error

    setattr(owner, name, explained)
