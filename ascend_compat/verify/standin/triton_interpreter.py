"""triton-ascend, played by upstream Triton's interpreter: the plugin's real kernels run, in NumPy."""

from __future__ import annotations

import ast
import cProfile
import functools
import importlib.metadata
import inspect
import sys
import textwrap
import zlib
from types import SimpleNamespace
from typing import Any

import numpy

from .chips import CHIP
from .graphs import launch
from .surface import module, only, open_module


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
        return SimpleNamespace(backend="npu", arch=CHIP.soc, warp_size=0)

    def get_benchmarker(self) -> Any:
        """Every candidate of an autotuned kernel ties, unrun, so the first is taken."""
        return lambda kernel, quantiles: [0.0] * len(quantiles)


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


def _compute_in_bfloat16() -> None:
    """NumPy lacks the type. The interpreter keeps its bits, adds them as integers and casts by cutting."""
    import numpy
    import triton.language as tl
    from triton.runtime.interpreter import InterpreterBuilder, TensorHandle

    def widened(value: Any) -> Any:
        if value.dtype.scalar != tl.bfloat16:
            return value
        return TensorHandle((value.data.astype("uint32") << 16).view("float32"), tl.float32)

    def narrowed(value: Any) -> Any:
        bits = numpy.ascontiguousarray(value.data, "float32").view("uint32")
        return TensorHandle(((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype("uint16"), tl.bfloat16)

    cast, compute, dot = (
        InterpreterBuilder.cast_impl,
        InterpreterBuilder.binary_op,
        InterpreterBuilder.create_dot,
    )

    def cast_impl(builder: Any, value: Any, to: Any) -> Any:
        return narrowed(widened(value)) if to.scalar == tl.bfloat16 else cast(builder, widened(value), to)

    def binary_op(builder: Any, left: Any, right: Any, operation: Any) -> Any:
        result = compute(builder, widened(left), widened(right), operation)
        return narrowed(result) if left.dtype.scalar == tl.bfloat16 and result.dtype != tl.int1 else result

    InterpreterBuilder.cast_impl, InterpreterBuilder.binary_op = cast_impl, binary_op
    InterpreterBuilder.create_dot = lambda builder, a, b, *rest: dot(builder, widened(a), widened(b), *rest)
    InterpreterBuilder.get_bf16 = lambda builder, value: narrowed(builder.get_fp32(value))


def _exponentiate_bfloat16() -> None:
    """The plugin's kernels take the sigmoid of bfloat16, which upstream's `exp` refuses."""
    import triton.language as tl

    upstream = tl.math.exp

    def exp(x: Any, _semantic: Any = None) -> Any:
        x = _semantic.to_tensor(x)
        if x.dtype != tl.bfloat16:
            return upstream(x, _semantic=_semantic)
        return _semantic.cast(upstream(_semantic.cast(x, tl.float32), _semantic=_semantic), x.dtype)

    tl.math.exp = tl.core.builtin(exp)


def _saturate_casts() -> None:
    """triton-ascend's `cast` can clamp to the integer type's range."""
    import triton.language as tl
    from triton.runtime.interpreter import TensorHandle

    upstream = tl.tensor.cast

    def cast(x: Any, dtype: Any, *args: Any, overflow_mode: str | None = None, **kwargs: Any) -> Any:
        only(None, "saturate", overflow_mode=overflow_mode)
        if overflow_mode:
            wide = upstream(x, tl.float32, **kwargs)
            clamped = wide.handle.data.clip(dtype.get_int_min_value(), dtype.get_int_max_value())
            x = tl.tensor(TensorHandle(clamped, tl.float32), wide.type)
        return upstream(x, dtype, *args, **kwargs)

    tl.tensor.cast = tl.core.builtin(cast)


@functools.cache
def _checksum(kernel: Any) -> str:
    """vLLM's own kernels change between releases, so the trace holds a digest of a kernel's statements."""
    (definition,) = ast.parse(textwrap.dedent(inspect.getsource(kernel))).body
    assert isinstance(definition, ast.FunctionDef)
    statements = definition.body[1:] if ast.get_docstring(definition) else definition.body
    return f"{zlib.crc32(repr(list(map(ast.dump, statements))).encode()):08x}"


def _watch_stores() -> set[int]:
    """Return a set to which each store of the interpreter adds the first address that it writes."""
    from triton.runtime.interpreter import _interpreter as native

    store, update, exchange = native.store, native.atomic_rmw, native.atomic_cas
    written: set[int] = set()

    def watched_store(addresses: Any, values: Any, mask: Any) -> Any:
        written.update(numpy.extract(mask, addresses)[:1].tolist())
        return store(addresses, values, mask)

    def watched_update(operation: Any, addresses: Any, *rest: Any) -> Any:
        written.update(numpy.ravel(addresses).tolist())
        return update(operation, addresses, *rest)

    def watched_exchange(addresses: Any, *rest: Any) -> Any:
        written.update(numpy.ravel(addresses).tolist())
        return exchange(addresses, *rest)

    native.store, native.atomic_rmw, native.atomic_cas = watched_store, watched_update, watched_exchange
    return written


def _launch_kernels_whole() -> None:
    """A kernel is one launch to a graph, and to the witness's profiler, which its many calls would slow."""
    from triton.runtime.interpreter import GridExecutor

    interpret = GridExecutor.__call__
    written = _watch_stores()

    def run(*args: Any, **kwargs: Any) -> set[int]:
        written.clear()
        profiler = sys.getprofile()
        if not isinstance(profiler, cProfile.Profile):
            interpret(*args, **kwargs)
            return written
        profiler.disable()
        try:
            interpret(*args, **kwargs)
        finally:
            profiler.enable()
        return written

    def call(executor: Any, *args: Any, **kwargs: Any) -> None:
        named = {**dict(zip(executor.arg_names, args, strict=False)), **kwargs}
        grid = executor.grid(named) if callable(executor.grid) else executor.grid
        arguments = {**named, "grid": grid, "code": _checksum(executor.fn)}
        launch(f"triton.{executor.fn.__name__}", arguments, lambda: run(executor, *args, **kwargs))

    GridExecutor.__call__ = call


class _Compiled:
    """What a kernel's `warmup` returns. As in Triton 3.2, a launch of it leaves out the constants."""

    src = SimpleNamespace(signature={})

    def __init__(self, kernel: Any, arguments: dict[str, Any]) -> None:
        self._kernel, self._arguments = kernel, arguments

    def __getitem__(self, grid: Any) -> Any:
        names = self._kernel.arg_names
        return lambda *args: self._kernel[grid](**self._arguments | dict(zip(names, args, strict=False)))


def _warm_up_to_a_kernel() -> None:
    from triton.runtime.interpreter import InterpretedFunction

    def warmup(kernel: Any, *args: Any, grid: Any, **kwargs: Any) -> _Compiled:
        return _Compiled(kernel, dict(zip(kernel.arg_names, args, strict=False)) | kwargs)

    InterpretedFunction.warmup = warmup


class _Missing:
    """Makes Triton's experimental package one that does not exist."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "triton.experimental":
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def _cudas(name: str) -> Any:
    def refuse(*args: object, **kwargs: object) -> None:
        raise NotImplementedError(
            f"libdevice.{name} needs CUDA: triton-ascend 3.2 maps it to no code of its own"
        )

    return refuse


def _hide_what_3_2_lacks() -> None:
    """Newer vLLM takes Gluon, `_aggregate` and a portable libdevice from Triton 3.6."""
    import triton.language.core
    from triton.language.extra import libdevice
    from triton.runtime.jit import mangle_type

    mangle_type(1)  # Triton's compiled half imports Gluon on first use, and keeps what it needs
    for name in [name for name in sys.modules if name.startswith("triton.experimental")]:
        del sys.modules[name]
    del triton.experimental, triton.language.core._aggregate
    for name, function in inspect.getmembers(libdevice, inspect.isfunction):
        setattr(libdevice, name, functools.wraps(function)(_cudas(name)))
    sys.meta_path.insert(0, _Missing())


def install() -> None:
    import triton.backends

    from . import triton_extensions, triton_limits, triton_speed, triton_tracing

    triton.backends.backends["ascend"] = SimpleNamespace(driver=Driver, compiler=None)
    triton.runtime.driver.set_active(Driver())
    module("triton.language.extra.cann")
    open_module("triton.language.extra.cann.extension", **triton_extensions.EXTENSION)
    open_module("triton.language.extra.cann.libdevice", **triton_extensions.LIBDEVICE)
    module("triton.language.extra.ascend")
    open_module("triton.language.extra.ascend.libdevice")
    _type_comparisons_as_bool()
    _allow_any_block_size()
    _compute_in_bfloat16()
    _exponentiate_bfloat16()
    _saturate_casts()
    _launch_kernels_whole()
    _warm_up_to_a_kernel()
    triton_limits.install()
    triton_speed.install()
    triton_tracing.install()
    release = importlib.metadata.version("triton-ascend")
    if release == "3.2.0":  # later ones moved them out
        vars(triton.language).update(triton_extensions.EXTENSION)
    if release.startswith("3.2."):
        _hide_what_3_2_lacks()
