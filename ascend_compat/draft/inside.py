"""What runs in a pair's own Python to try a drafted test. The tests use `arguments_received` too."""

from __future__ import annotations

import importlib
import inspect
import pkgutil
import sys
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

from ascend_compat.verify.inside.job import main


class _Entered(BaseException):
    """Ends the call before the plugin's function has run a line."""


def arguments_received(target: str, after: str | None = None) -> Callable[..., dict[str, Any]]:
    """Return a function that calls `target` as vLLM would, and gives the arguments that the plugin gets.

    `after` names a patch module to import first.
    """
    if after:
        importlib.import_module(after)
    function = pkgutil.resolve_name(target)
    is_unbound = next(iter(inspect.signature(function).parameters), None) == "self"

    def stop(frame: FrameType, event: str, argument: object) -> None:
        if event == "call" and frame.f_globals.get("__name__", "").startswith("vllm_ascend."):
            raise _Entered(dict(frame.f_locals))

    def call(*args: Any, **kwargs: Any) -> dict[str, Any]:
        # Some shims act only on calls from vLLM, which they know by the caller's module.
        as_vllm = {
            "__name__": "vllm",
            "call": function,
            "args": ("self",) * is_unbound + args,
            "kwargs": kwargs,
        }
        sys.setprofile(stop)
        try:
            exec("call(*args, **kwargs)", as_vllm)
        except _Entered as entered:
            return dict(entered.args[0])
        finally:
            sys.setprofile(None)
        raise AssertionError(f"{target} does not lead to the plugin")

    return call


def error_of(body: str) -> str | None:
    try:
        exec(body, {})
    except Exception as error:  # it runs the plugin, which may raise anything
        traceback.print_exc()
        return "".join(traceback.format_exception_only(error))
    return None


if __name__ == "__main__":
    main(error_of)
