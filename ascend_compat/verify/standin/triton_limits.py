"""Types that Triton's interpreter accepts and triton-ascend does not compile.

Its documentation rules out uint64 for most operations. The plugin's own kernels do load, store, cast, add,
multiply and shift that type, so only what they avoid as well is refused.
"""

from __future__ import annotations

from typing import Any, NoReturn

from triton.runtime.interpreter import InterpreterBuilder

from .chips import CHIP


def _no_float64(*args: object) -> NoReturn:
    raise TypeError(f"triton-ascend cannot compile a kernel that uses float64 for an {CHIP.name}")


def _refuse_uint64(method: str, operation: str) -> None:
    compute = getattr(InterpreterBuilder, method)

    def checked(builder: Any, left: Any, right: Any) -> Any:
        if left.dtype.scalar.is_uint64():
            raise TypeError(f"triton-ascend cannot compile {operation} of uint64 for an {CHIP.name}")
        return compute(builder, left, right)

    setattr(InterpreterBuilder, method, checked)


def install() -> None:
    if CHIP.name == "A5":  # the documented limits are those of the A2 and the A3
        return
    InterpreterBuilder.get_double_ty = InterpreterBuilder.get_fp64 = _no_float64
    _refuse_uint64("create_umulhi", "umulhi")
    _refuse_uint64("create_udiv", "a division")
    _refuse_uint64("create_urem", "a remainder")
