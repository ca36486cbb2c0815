"""Lets a Triton kernel take a Python boolean that is no constant, which only the interpreter rejects."""

from __future__ import annotations

import sys
from typing import Any

import numpy

from ... import trace


def _install() -> None:
    import triton.language as tl
    from triton.runtime import interpreter

    convert = interpreter._implicit_cvt

    def convert_booleans_too(argument: object) -> Any:
        if not isinstance(argument, bool):
            return convert(argument)
        trace.modules.add(__name__)
        return tl.tensor(interpreter.TensorHandle(numpy.array([argument]), tl.int1), tl.int1)

    interpreter._implicit_cvt = convert_booleans_too


if "triton.runtime.interpreter" in sys.modules:  # the 310P and early releases have no Triton
    _install()
