"""The device `npu`: torch accepts the name, and every tensor asked for on it is made on the CPU."""

from __future__ import annotations

import threading
from collections.abc import Callable
from types import ModuleType
from typing import Any
from unittest import mock

import torch
import torch.utils._device

from . import memory, placement
from .kernels import Card
from .placement import NpuOnCpu, is_npu
from .surface import nothing

_CARD = Card()  # torch 2.10 crashes when it pops a mode that nothing else refers to
_STREAM_CALLS = "current_stream device_count set_stream synchronize"
_MEMORY_CALLS = (
    "empty_cache max_memory_allocated memory_allocated memory_reserved memory_stats reset_peak_memory_stats"
)


def _enter_modes() -> None:
    if not any(isinstance(mode, NpuOnCpu) for mode in torch.overrides._get_current_function_mode_stack()):
        NpuOnCpu().__enter__()
        torch._C._push_on_torch_dispatch_stack(_CARD)  # entering it would set flags that all threads share


def set_device(device: Any) -> None:
    """A thread that Python did not start, such as Ray's, must call this on a real NPU too."""
    placement.choose_card(device if isinstance(device, int) else torch.device(device).index or 0)
    _enter_modes()


def _enter_modes_in_every_thread() -> None:
    bootstrap = threading.Thread._bootstrap_inner  # type: ignore[attr-defined]

    def bootstrap_in_modes(thread: threading.Thread) -> None:
        with NpuOnCpu():
            torch._C._push_on_torch_dispatch_stack(_CARD)
            try:
                bootstrap(thread)
            finally:
                torch._C._pop_torch_dispatch_stack(None)

    threading.Thread._bootstrap_inner = bootstrap_in_modes  # type: ignore[attr-defined]
    set_device(0)


def _enter_mode_in_compilers() -> None:
    """Dynamo takes every mode off for its back end, where the plugin makes the samples of its patterns."""
    compile_graph = torch._TorchCompileWrapper.__call__

    def compile_in_mode(*args: Any, **options: Any) -> Any:
        with NpuOnCpu():
            return compile_graph(*args, **options)

    torch._TorchCompileWrapper.__call__ = compile_in_mode


def _leave_mode_for_subclass_attributes() -> None:
    """Under any mode, Dynamo reads the `shape` of a vLLM parameter by dispatching to itself without end."""
    from torch._dynamo.variables.torch_function import TensorWithTFOverrideVariable

    read = TensorWithTFOverrideVariable.var_getattr

    def read_without_mode(tensor: Any, tracer: Any, name: str) -> Any:
        with mock.patch.object(tracer.symbolic_torch_function_state, "torch_function_mode_enabled", False):
            return read(tensor, tracer, name)

    TensorWithTFOverrideVariable.var_getattr = read_without_mode


def _redirect_default_device() -> None:
    """`with torch.device("npu")` puts its own mode beneath ours, where we cannot rewrite what it adds."""
    context = torch.utils._device.DeviceContext
    initialise, constructors = context.__init__, torch.utils._device._device_constructors()

    def with_index(mode: Any, device: Any) -> None:
        """Without an index, `get_default_device` asks a tensor for its device, and learns of the CPU."""
        initialise(mode, torch.device("npu", placement.current_device()) if is_npu(device) else device)

    def add_device(
        mode: Any, func: Any, types: object, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if func in constructors and kwargs.get("device") is None:
            return placement.placed(func, args, {**kwargs, "device": mode.device})
        return func(*args, **kwargs)

    context.__init__, context.__torch_function__ = with_index, add_device


def _redirect_generators() -> None:
    """Making a generator does not pass through a mode."""
    real = torch.Generator

    class AnyGenerator(type(real)):  # type: ignore[misc]
        def __call__(cls, device: object = "cpu") -> Any:
            return real("cpu" if is_npu(device) else device)

        def __instancecheck__(cls, instance: object) -> bool:
            return isinstance(instance, real)

    torch.Generator = AnyGenerator("Generator", (real,), {"__module__": "torch"})


def _allow_freeing_early() -> None:
    """All-to-all frees its input by resizing it to zero, which torch refuses once the trace has read it."""
    resize = torch.UntypedStorage.resize_
    torch.UntypedStorage.resize_ = lambda storage, size: (
        resize(storage, size) if size or storage.resizable() else storage
    )


def _serve_custom_operators_on_cpu() -> None:
    register = torch.library.Library.impl

    def register_for_both(
        library: Any, op_name: Any, fn: Any, dispatch_key: str = "", **options: Any
    ) -> None:
        if dispatch_key == "PrivateUse1" and library.ns.startswith("vllm"):
            register(library, op_name, fn, "CPU", **options)
        register(library, op_name, fn, dispatch_key, **options)

    torch.library.Library.impl = register_for_both


def _distinct(function: Callable[..., Any]) -> Callable[..., Any]:
    """The plugin copies torch.npu's functions to torch.cuda, and Dynamo refuses one under two names."""
    return lambda *args, **kwargs: function(*args, **kwargs)


def _no_allocator(*args: object, **kwargs: object) -> None:
    raise RuntimeError("Allocator for npu is not a DeviceAllocator")


def _redirect_accelerator_api(npu: ModuleType) -> None:
    """torch's device-neutral API is written in C++, and fails on a back end written in Python."""
    served = {name: _distinct(getattr(npu, name)) for name in _STREAM_CALLS.split()}
    served.update(current_device_index=npu.current_device, set_device_index=npu.set_device)
    memory = {name: getattr(npu, name) for name in _MEMORY_CALLS.split()}
    memory.update(get_memory_info=npu.mem_get_info, empty_host_cache=nothing)
    # Plugins for older torch-npu replace the memory calls that they need, since those raise there.
    works = torch.__version__ >= "2.13"
    served.update({name: _distinct(call if works else _no_allocator) for name, call in memory.items()})
    vars(torch.accelerator).update({name: served[name] for name in served.keys() & vars(torch.accelerator)})
    torch.Event, torch.Stream = npu.Event, npu.Stream


def _register_device(npu: ModuleType) -> None:
    registration = torch.utils.backend_registration
    if torch.__version__ >= "2.10":
        registration._setup_privateuseone_for_python_backend("npu", npu)
    else:
        registration.rename_privateuse1_backend("npu")
        registration.generate_methods_for_privateuse1_backend()
        torch._register_device_module("npu", npu)
        torch._C._get_accelerator = lambda check=None: torch.device("cpu")  # or a barrier asks for C++ hooks


def install(npu: ModuleType) -> None:
    _register_device(npu)
    torch.Tensor.npu = lambda tensor, device=None, **options: tensor.to("npu", **options)
    torch.Tensor.is_npu = property(lambda tensor: torch.compiler.is_compiling() or memory.is_on_card(tensor))
    torch.Tensor.pin_memory = lambda tensor, device=None: tensor.clone()
    torch.Tensor.is_pinned = lambda tensor, device=None: True
    torch.Tensor.record_stream = nothing
    _enter_modes_in_every_thread()
    _enter_mode_in_compilers()
    _leave_mode_for_subclass_attributes()
    _redirect_default_device()
    _redirect_generators()
    _allow_freeing_early()
    _serve_custom_operators_on_cpu()
    _redirect_accelerator_api(npu)
