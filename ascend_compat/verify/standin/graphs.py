"""Graph capture and replay.

As on a card, a graph holds kernels and the memory that they were given, and no Python. A replay runs the
same kernels on the same tensors, so whatever the caller did not put into those tensors is lost.
"""

from __future__ import annotations

import contextlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode, _disable_current_modes
from torch.utils._pytree import tree_leaves, tree_map_only

from .streams import Event
from .surface import OPERATORS

Kernel = Callable[[], object]

#: Operators of other namespaces are vLLM's and the plugin's Python, whose kernels are what is captured.
_KERNELS = {"aten", "prims", "c10d", "_c10d_functional", *OPERATORS}


@dataclass
class TaskGroup:
    """Kernels of a graph that can be replaced between replays."""

    kernels: list[Kernel] = field(default_factory=list)

    def __call__(self) -> None:
        for kernel in self.kernels:
            kernel()


class _Recorder(TorchDispatchMode):  # type: ignore[misc]
    """Appends every kernel to `tape`. An update records its kernels without running them."""

    supports_higher_order_operators = True

    def __init__(self, tape: list[Any], running: bool = True) -> None:
        super().__init__()
        self.tapes, self.running = [tape], running

    @classmethod
    def ignore_compile_internals(cls) -> bool:
        return True  # or Dynamo would drop the compiled code and run the model's Python

    def __torch_dispatch__(
        self, func: Any, types: object, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if isinstance(func, torch._ops.HigherOrderOperator):  # the compiler's wrapper of a mutating operator
            with self:
                return func.py_kernels[torch._C.DispatchKey.CompositeExplicitAutograd](*args, **kwargs)
        if func.namespace not in _KERNELS:
            with self:
                return func.redispatch(torch._C.DispatchKeySet(torch._C.DispatchKey.CPU), *args, **kwargs)
        inputs = tree_map_only(Tensor, Tensor.detach, (args, kwargs))  # their shapes as they are now
        if not self.running and func.namespace in OPERATORS:
            self.tapes[-1].append(partial(_rerun, func, inputs, {}))
            return tuple(kwargs["out"]) if func._schema.returns else None
        result = func(*args, **kwargs)
        given = {_memory(each) for each in tree_leaves(inputs) if isinstance(each, Tensor)}
        made = {
            place: each.detach()
            for place, each in enumerate(tree_leaves(result))
            if isinstance(each, Tensor) and _memory(each) not in given
        }
        writes = func._schema.is_mutable or func.namespace in ("c10d", *OPERATORS)
        if self.running and (made or writes) and torch.Tag.inplace_view not in func.tags:
            self.tapes[-1].append(partial(_rerun, func, inputs, made))
        return result


def _memory(tensor: Tensor) -> int:
    return int(tensor.untyped_storage()._cdata)


def _rerun(func: Any, inputs: tuple[Any, Any], made: dict[int, Tensor]) -> None:
    args, kwargs = inputs
    if func is torch.ops.aten.embedding.default:  # padding may hold the -1 of a token that is not yet known
        args = args[0], args[1].clamp(min=0), *args[2:]
    results = tree_leaves(func(*args, **kwargs))
    for place, result in enumerate(results):
        if place in made:
            made[place].copy_(result)
        elif isinstance(result, torch.ScriptObject):  # a collective's pending work
            torch.distributed.Work.unbox(result).wait()


_recorders: list[_Recorder] = []


def _start(recorder: _Recorder) -> None:
    _recorders.append(recorder.__enter__())


def _stop() -> None:
    _recorders.pop().__exit__(None, None, None)


def is_current_stream_capturing() -> bool:
    return bool(_recorders)


def launch(kernel: Kernel) -> object:
    """Run a kernel that is no torch operator, such as one of Triton's."""
    if not _recorders:
        return kernel()
    _recorders[-1].tapes[-1].append(kernel)
    with _disable_current_modes():
        return kernel()


class ExternalEvent(Event):
    """Holds a replay up until another stream records it, as the plugin does once attention is updated."""

    def __init__(self) -> None:
        self.recorded = False
        self.waiting: NPUGraph | None = None

    def wait(self, stream: object = None) -> None:
        if _recorders:
            _recorders[-1].tapes[-1].append(self)

    def reset(self, stream: object = None) -> None:
        if _recorders:
            _recorders[-1].tapes[-1].append(lambda: setattr(self, "recorded", False))
        else:
            self.recorded = False

    def record(self, stream: object = None) -> None:
        self.recorded = True
        graph, self.waiting = self.waiting, None
        if graph:
            graph._resume()


class NPUGraph:
    def __init__(self) -> None:
        self._tape: list[Kernel | ExternalEvent] = []
        self._left: deque[Kernel | ExternalEvent] = deque()

    def capture_begin(self, pool: object = None, capture_error_mode: str = "global") -> None:
        _start(_Recorder(self._tape))

    def capture_end(self) -> None:
        _stop()

    def replay(self) -> None:
        if self._left:
            raise RuntimeError("a card would hang: the last replay still waits for its tasks to be updated")
        self._left.extend(self._tape)
        self._resume()

    def reset(self) -> None:
        self._tape.clear()

    def _resume(self) -> None:
        with torch.inference_mode():
            while self._left:
                step = self._left[0]
                if not isinstance(step, ExternalEvent):
                    step()
                elif not step.recorded:
                    step.waiting = self
                    return
                self._left.popleft()


@contextlib.contextmanager
def graph(
    npu_graph: NPUGraph, pool: object = None, stream: object = None, capture_error_mode: str = "global"
) -> Iterator[None]:
    npu_graph.capture_begin(pool, capture_error_mode=capture_error_mode)
    try:
        yield
    finally:
        npu_graph.capture_end()


def graph_task_group_begin(stream: object) -> None:
    _recorders[-1].tapes.append([])


def graph_task_group_end(stream: object) -> TaskGroup:
    tapes = _recorders[-1].tapes
    group = TaskGroup(tapes.pop())
    tapes[-1].append(group)
    return group


def graph_task_update_begin(stream: object, handle: TaskGroup) -> None:
    handle.kernels = []
    _start(_Recorder(handle.kernels, running=False))


def graph_task_update_end(stream: object) -> None:
    _stop()
