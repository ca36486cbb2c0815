"""HCCL between processes that share no world, as a trainer and an engine do. gloo moves the bytes."""

from __future__ import annotations

import ctypes
import os
import tempfile
import uuid
from typing import Any

import torch
import torch.distributed as dist
from torch.utils._python_dispatch import _disable_current_modes

from . import trace
from .placement import is_npu
from .surface import only

#: HCCL's numbers for the types that the plugin sends.
_TYPES = {
    0: torch.int8,
    2: torch.int32,
    3: torch.float16,
    4: torch.float32,
    5: torch.int64,
    7: torch.uint8,
    10: torch.float64,
    11: torch.bfloat16,
}
_communicators: dict[int, dist.ProcessGroupGloo] = {}


class ProcessGroupHCCL:
    class Options:
        """Buffer sizes and the like, which change no result."""

    def __new__(cls, store: dist.Store, rank: int, size: int, options: Options) -> Any:
        return dist.ProcessGroupGloo(store, rank, size)


def _tensor(address: ctypes.c_void_p, count: int, kind: int) -> torch.Tensor:
    memory = ctypes.c_char * (count * _TYPES[kind].itemsize)
    return torch.frombuffer(memory.from_address(address.value or 0), dtype=_TYPES[kind])


def _get_root_info(info: Any) -> int:
    ctypes.memmove(info, uuid.uuid4().hex.encode(), 32)
    return 0


def _init_communicator(size: int, info: Any, rank: int, communicator: Any) -> int:
    trace.record("HcclCommInitRootInfo", size=size, rank=rank)
    store = dist.FileStore(os.path.join(tempfile.gettempdir(), ctypes.string_at(info, 32).decode()), size)
    group = dist.ProcessGroupGloo(store, rank, size)
    _communicators[id(group)] = group
    communicator._obj.value = id(group)
    return 0


def _all_reduce(
    source: Any, target: Any, count: int, kind: int, op: int, communicator: Any, stream: Any
) -> int:
    only(0, op=op)
    trace.record("HcclAllReduce", source=source.value, target=target.value, count=count, kind=kind)
    with _disable_current_modes():
        values = _tensor(target, count, kind).copy_(_tensor(source, count, kind))
        _communicators[communicator.value].allreduce([values]).wait()
    return 0


def _broadcast(buffer: Any, count: int, kind: int, root: int, communicator: Any, stream: Any) -> int:
    trace.record("HcclBroadcast", buffer=buffer.value, count=count, kind=kind, root=root)
    with _disable_current_modes():
        _communicators[communicator.value].broadcast(_tensor(buffer, count, kind), root).wait()
    return 0


def _destroy_communicator(communicator: Any) -> int:
    trace.record("HcclCommDestroy")
    del _communicators[communicator.value]
    return 0


_LIBRARY = {
    "HcclGetErrorString": lambda status: b"no call of the stand-in returns an error",
    "HcclGetRootInfo": _get_root_info,
    "HcclCommInitRootInfo": _init_communicator,
    "HcclAllReduce": _all_reduce,
    "HcclBroadcast": _broadcast,
    "HcclCommDestroy": _destroy_communicator,
}


def install() -> None:
    load, register = ctypes.CDLL.__init__, dist.ProcessGroup._register_backend
    barrier = dist.ProcessGroup.barrier

    def load_library(library: ctypes.CDLL, name: Any, *args: Any, **options: Any) -> None:
        if name == "libhccl.so":
            vars(library).update(_LIBRARY, _name=name)
        else:
            load(library, name, *args, **options)

    def register_for_cpu(group: Any, device: torch.device, *backend: Any) -> None:
        register(group, torch.device("cpu") if is_npu(device) else device, *backend)

    def barrier_on_cpu(group: Any, *args: Any, **options: Any) -> Any:
        """With `device_ids`, torch's C++ would make the barrier's tensor on the card."""
        if "opts" in options and is_npu(options["opts"].device):
            options["opts"].device = torch.device("cpu")
        return barrier(group, *args, **options)

    dist.ProcessGroup.barrier = barrier_on_cpu
    ctypes.CDLL.__init__ = load_library  # type: ignore[assignment,method-assign]
    dist.ProcessGroup._register_backend = register_for_cpu
    torch.version.cann = "0+standin"  # the plugin looks for libhccl.so only if this is set
