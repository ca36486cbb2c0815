"""triton-ascend, played by upstream Triton's interpreter: the plugin's real kernels run, in NumPy."""

from __future__ import annotations

import dataclasses
import os
from types import SimpleNamespace
from typing import Any

from .surface import module, open_module, unimplemented


class Driver:
    """Tells vLLM that one Triton back end is active, and the plugin how many cores to split its work over."""

    utils = SimpleNamespace(
        get_device_properties=lambda device: {
            "num_aicore": 2,
            "num_vectorcore": 2,
            "multiprocessor_count": 2,
            "max_shared_mem": 192 << 10,
        }
    )

    @staticmethod
    def is_active() -> bool:
        return True

    def get_current_device(self) -> int:
        return 0

    def get_current_target(self) -> SimpleNamespace:
        return SimpleNamespace(backend="npu", arch="Ascend910B", warp_size=0)

    def get_benchmarker(self) -> Any:
        return unimplemented("Triton autotuning")


def get_element(block: Any, position: tuple[Any, ...]) -> Any:
    """triton-ascend's way to read one element of a block."""
    import numpy
    import triton.language as tl
    from triton.runtime.interpreter import TensorHandle

    index = tuple(each.handle.data.item() if isinstance(each, tl.tensor) else int(each) for each in position)
    return tl.tensor(TensorHandle(numpy.array([block.handle.data[index]]), block.dtype), block.dtype)


def _type_comparisons_as_bool() -> None:
    """Triton 3.6's interpreter gives a comparison the type of its operands."""
    import triton.language as tl
    from triton.runtime.interpreter import InterpreterBuilder

    compute = InterpreterBuilder.binary_op

    def binary_op(builder: Any, *operands: Any) -> Any:
        result = compute(builder, *operands)
        if result.data.dtype == bool:
            result.dtype = tl.int1
        return result

    InterpreterBuilder.binary_op = binary_op


def _allow_any_block_size() -> None:
    """Unlike upstream, triton-ascend takes blocks whose size is not a power of two."""
    import triton._utils
    import triton.language as tl
    from triton.language.semantic import TritonSemantic

    def arange(semantic: Any, start: int, end: int, *, ret_ty: Any = None) -> Any:
        block = ret_ty or tl.block_type(tl.int32, [end - start])
        return semantic.tensor(
            semantic.builder.create_make_range(block.to_ir(semantic.builder), start, end), block
        )

    triton._utils.is_power_of_two = lambda size: True
    TritonSemantic.arange = arange


def _skip_overflow_checks() -> None:
    """The interpreter computes them for every integer operation, and outside debug mode discards them."""
    from triton.runtime.interpreter import interpreter_builder

    interpreter_builder.options = dataclasses.replace(interpreter_builder.options, sanitize_overflow=False)


def install() -> None:
    os.environ["TRITON_INTERPRET"] = "1"  # read as triton is imported
    import triton.backends
    import triton.experimental.gluon  # Triton needs it; some plugins put a stub there unless it is loaded

    triton.backends.backends["ascend"] = SimpleNamespace(driver=Driver, compiler=None)
    triton.runtime.driver.set_active(Driver())
    module("triton.language.extra.cann")
    open_module("triton.language.extra.cann.extension", get_element=get_element)
    open_module("triton.language.extra.cann.libdevice")
    module("triton.language.extra.ascend")
    open_module("triton.language.extra.ascend.libdevice")
    _type_comparisons_as_bool()
    _allow_any_block_size()
    _skip_overflow_checks()
