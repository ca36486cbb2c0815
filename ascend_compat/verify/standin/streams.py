"""Streams and events. On a CPU every operator has finished when it returns, so these only write the trace."""

from __future__ import annotations

import functools
from collections import Counter

import torch

from . import trace

_used: Counter[str] = Counter()


class Event:
    _stream: Stream | None = None

    def __init__(self, *args: object, **kwargs: object) -> None:
        pass

    def record(self, stream: Stream | None = None) -> None:
        if not torch.compiler.is_compiling():
            self._stream = stream or current_stream()
            trace.record("event.record", on=self._stream.name)

    def wait(self, stream: Stream | None = None) -> None:
        if not torch.compiler.is_compiling():
            trace.record("event.wait", on=(stream or current_stream()).name, event=self._identity())

    def synchronize(self) -> None:
        trace.record("event.synchronize", event=self._identity())

    def query(self) -> bool:
        return True

    def elapsed_time(self, end: Event) -> float:
        return 0.0

    def _identity(self) -> str:
        if self._stream is None:
            return "never recorded"
        return f"recorded on {self._stream.name}"


class Stream:
    device = torch.device("cpu")
    stream_id = npu_stream = device_index = device_type = 0

    def __init__(self, *args: object, **kwargs: object) -> None:
        self._entered: list[stream] = []
        self._maker = "" if torch.compiler.is_compiling() else trace.caller()

    @functools.cached_property
    def name(self) -> str:
        """Name it after the function that made it, so that other streams can come and go between releases."""
        if self is _DEFAULT:
            return "the default stream"
        _used[self._maker] += 1
        return f"stream {_used[self._maker]} of {self._maker}"

    def __enter__(self) -> Stream:
        self._entered.append(stream(self))
        self._entered[-1].__enter__()
        return self

    def __exit__(self, *error: object) -> None:
        self._entered.pop().__exit__()

    def wait_stream(self, stream: Stream) -> None:
        if not torch.compiler.is_compiling():
            trace.record("stream.wait_stream", on=self.name, other=stream.name)

    def wait_event(self, event: Event) -> None:
        event.wait(self)

    def synchronize(self) -> None:
        trace.record("stream.synchronize", on=self.name)

    def query(self) -> bool:
        return True

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event


class stream:
    """`torch.npu.stream`: makes a stream the current one for a block. None leaves the current one."""

    def __init__(self, stream: Stream | None) -> None:
        self._stream = stream

    def __enter__(self) -> None:
        if not torch.compiler.is_compiling():
            self._previous = current_stream()
            set_stream(self._stream or self._previous)

    def __exit__(self, *error: object) -> None:
        if not torch.compiler.is_compiling():
            set_stream(self._previous)


_DEFAULT = Stream()


def default_stream(device: object = None) -> Stream:
    return _DEFAULT


def current_stream(device: object = None) -> Stream:
    current = None if torch.compiler.is_compiling() else trace.context.stream
    return current if isinstance(current, Stream) else _DEFAULT


def set_stream(stream: Stream) -> None:
    trace.context.stream = None if stream is _DEFAULT else stream


def synchronize(device: object = None) -> None:
    trace.record("device.synchronize")
