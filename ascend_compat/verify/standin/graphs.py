"""Graph capture and replay.

As on a card, a graph holds kernels and the memory that they were given, and no Python. A replay runs the
same kernels on the same tensors, so whatever the caller did not put into those tensors is lost.
"""

from __future__ import annotations

import contextlib
import itertools
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from unittest import mock

import torch
from torch import Tensor
from torch.utils._python_dispatch import _disable_current_modes
from torch.utils._pytree import tree_leaves, tree_map_only

from . import memory, trace
from .arguments import forget_values
from .kernels import KernelMode, tensors_in, traits
from .streams import Event, Stream
from .surface import OPERATORS

Kernel = Callable[[], object]


@dataclass
class TaskGroup:
    """Kernels of a graph that can be replaced between replays."""

    kernels: list[Kernel] = field(default_factory=list)

    def __call__(self) -> None:
        for kernel in self.kernels:
            kernel()


class _Recorder(KernelMode):
    """Appends each of the card's kernels to `tape`. An update records its kernels without running them."""

    def __init__(self, tape: list[Any], running: bool = True) -> None:
        super().__init__()
        self.tapes, self.running = [tape], running

    def kernel(self, func: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        with torch._C._DisableTorchDispatch():
            inputs = tree_map_only(Tensor, Tensor.detach, (args, kwargs))  # their shapes as they are now
        if not self.running and func.namespace in OPERATORS:
            self.tapes[-1].append(partial(_rerun, func, inputs, {}))
            return tuple(kwargs["out"]) if func._schema.returns else None
        result = func(*args, **kwargs)
        given, results = list(tensors_in((args, tuple(kwargs.values())))), tree_leaves(result)
        old = set(map(_memory, given))
        made = {
            place: each.detach()
            for place, each in enumerate(results)
            if isinstance(each, Tensor) and _memory(each) not in old
        }
        on_card = any(map(memory.is_on_card, (*given, *made.values())))
        if self.running and on_card and traits(func).launches and (made or traits(func).writes):
            self.tapes[-1].append(partial(_rerun, func, inputs, made))
        return result


def _memory(tensor: Tensor) -> int:
    return int(tensor.untyped_storage()._cdata)


def _rerun(func: Any, inputs: tuple[Any, Any], made: dict[int, Tensor]) -> None:
    args, kwargs = inputs
    trace.record_operator(func, args, kwargs)
    with _disable_current_modes(), torch._C.DisableTorchFunction():
        # Padding may hold the -1 of a token that is not yet known. The trace has it, but a CPU refuses it.
        if func is torch.ops.aten.embedding.default:
            args = args[0], args[1].clamp(min=0), *args[2:]
        for place, result in enumerate(tree_leaves(func(*args, **kwargs))):
            if place in made:
                made[place].copy_(result)
                forget_values(made[place])
            elif isinstance(result, torch.ScriptObject):  # a collective's pending work
                torch.distributed.Work.unbox(result).wait()


_recorders: list[_Recorder] = []
_captures = itertools.count(1)


def _start(recorder: _Recorder) -> None:
    _recorders.append(recorder.__enter__())


def _stop() -> None:
    _recorders.pop().__exit__(None, None, None)


def is_current_stream_capturing() -> bool:
    return bool(_recorders)


def launch(name: str, arguments: Mapping[str, object], kernel: Callable[[], Collection[int]]) -> None:
    """Run a kernel that is no torch operator, such as one of Triton's.

    `kernel` returns an address in each tensor that it has written to.
    """

    def traced() -> None:
        trace.record(name, **arguments)
        with _disable_current_modes(), torch._C.DisableTorchFunction():
            written = kernel()
            for tensor in tensors_in(tuple(arguments.values())):
                start, size = tensor.untyped_storage().data_ptr(), tensor.untyped_storage().nbytes()
                if "summaries" in memory.marks(tensor) and any(0 <= at - start < size for at in written):
                    forget_values(tensor)

    if _recorders:
        _recorders[-1].tapes[-1].append(traced)
    traced()


class ExternalEvent(Event):
    """Holds a replay up until another stream records it, as the plugin does once attention is updated."""

    def __init__(self) -> None:
        self.recorded = False
        self.waiting: NPUGraph | None = None

    def wait(self, stream: Stream | None = None) -> None:
        super().wait(stream)
        if _recorders:
            _recorders[-1].tapes[-1].append(self)

    def reset(self, stream: Stream | None = None) -> None:
        if _recorders:
            _recorders[-1].tapes[-1].append(lambda: setattr(self, "recorded", False))
        else:
            self.recorded = False

    def record(self, stream: Stream | None = None) -> None:
        super().record(stream)
        self.recorded = True
        graph, self.waiting = self.waiting, None
        if graph:
            graph._resume()


class NPUGraph:
    def __init__(self) -> None:
        self._tape: list[Kernel | ExternalEvent] = []
        self._left: deque[Kernel | ExternalEvent] = deque()
        self._number = 0

    def capture_begin(self, pool: object = None, capture_error_mode: str = "global") -> None:
        self._number = next(_captures)
        trace.record("graph.capture_begin", graph=self._number)
        trace.context.graph = "captured"
        _start(_Recorder(self._tape))

    def capture_end(self) -> None:
        _stop()
        trace.context.graph = None
        trace.record("graph.capture_end")

    def replay(self) -> None:
        if self._left:
            raise RuntimeError("a card would hang: the last replay still waits for its tasks to be updated")
        trace.record("graph.replay", graph=self._number)
        self._left.extend(self._tape)
        self._resume()

    def reset(self) -> None:
        self._tape.clear()

    def _resume(self) -> None:
        with torch.inference_mode(), mock.patch.object(trace.context, "graph", "replayed"):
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


def graph_task_update_begin(stream: Stream, handle: TaskGroup) -> None:
    trace.record("graph.task_update", on=stream.name)
    handle.kernels = []
    _start(_Recorder(handle.kernels, running=False))


def graph_task_update_end(stream: object) -> None:
    _stop()
