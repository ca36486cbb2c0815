"""`torch.npu` and the other submodules of torch_npu: two Atlas A2 cards whose work is always done."""

from __future__ import annotations

import contextlib
import enum
import itertools
from types import ModuleType, SimpleNamespace

import torch

from .device import enter_mode
from .surface import module, nothing, refuse

NAME = "Ascend910B (CPU stand-in)"
SOC_VERSION = 220  # what CANN reports on an Atlas A2
MEMORY = 1 << 30


class Format(enum.IntEnum):
    ND = 2
    FRACTAL_NZ = 29


#: Members of torch_npu itself. The numbers are its codes for the types that torch lacks.
CONSTANTS = {
    "Format": Format,
    "get_npu_format": lambda tensor: Format.ND,
    "hifloat8": 290,
    "float8_e8m0fnu": 293,
    "float4_e2m1fn_x2": 296,
}


class Event:
    __init__ = record = wait = reset = synchronize = nothing

    def query(self) -> bool:
        return True

    def elapsed_time(self, end: Event) -> float:
        return 0.0


class Stream:
    device = torch.device("cpu")
    __init__ = wait_stream = wait_event = synchronize = __exit__ = nothing

    def __enter__(self) -> Stream:
        return self

    def query(self) -> bool:
        return True

    def record_event(self, event: Event | None = None) -> Event:
        return event or Event()


class NPUGraph:
    def __init__(self) -> None:
        refuse("graph capture (run with enforce_eager=True)")


class _Unconstructible:
    """A class that the plugin names in annotations."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        refuse("device memory pools and task groups")


_STREAM = Stream()
_readings = itertools.count(1)


def mem_get_info(device: object = None) -> tuple[int, int]:
    # The worker asserts that free memory has shrunk between two readings.
    return MEMORY - 1024 * next(_readings), MEMORY


def memory_stats(device: object = None) -> dict[str, int]:
    return {
        f"{kind}_bytes.all.{when}": 0 for kind in ("allocated", "reserved") for when in ("peak", "current")
    }


def get_device_properties(device: object = None) -> SimpleNamespace:
    return SimpleNamespace(
        name=NAME, uuid="0", total_memory=MEMORY, multi_processor_count=2, cube_core_num=2, vector_core_num=2
    )


def install() -> ModuleType:
    """Create the submodules, and return `torch_npu.npu`."""
    idle = (
        "empty_cache manual_seed manual_seed_all reset_peak_memory_stats set_compile_mode "
        "set_op_timeout_ms set_stream synchronize"
    )
    npu = module(
        "torch_npu.npu",
        "graph",
        "graph_pool_handle",
        **dict.fromkeys(idle.split(), nothing),
        set_device=enter_mode,
        Event=Event,
        ExternalEvent=Event,
        Stream=Stream,
        NPUGraph=NPUGraph,
        CubeMathType=SimpleNamespace(KEEP_DTYPE=0),
        config=SimpleNamespace(),
        matmul=SimpleNamespace(),
        current_device=lambda: 0,
        current_stream=lambda device=None: _STREAM,
        default_stream=lambda device=None: _STREAM,
        device=contextlib.nullcontext,
        device_count=lambda: 2,
        get_device_name=lambda device=None: NAME,
        get_device_properties=get_device_properties,
        get_soc_version=lambda: SOC_VERSION,
        is_available=lambda: True,
        is_current_stream_capturing=lambda: False,
        is_initialized=lambda: True,
        max_memory_allocated=lambda device=None: 0,
        mem_get_info=mem_get_info,
        memory_allocated=lambda device=None: 0,
        memory_reserved=lambda device=None: 0,
        memory_stats=memory_stats,
        stream=contextlib.nullcontext,
        _is_in_bad_fork=lambda: False,
    )
    module("torch_npu.npu.streams", Event=Event, Stream=Stream)
    module("torch_npu.npu.memory", NPUPluggableAllocator=_Unconstructible, MemPool=_Unconstructible)
    module("torch_npu._C", _NPUTaskGroupHandle=_Unconstructible)
    module("torch_npu._inductor")
    module("torch_npu.profiler")
    module("torch_npu.profiler.dynamic_profile", "step")
    module("torch_npu.op_plugin")
    module("torch_npu.op_plugin.atb")
    module("torch_npu.op_plugin.atb._atb_ops", _register_atb_extensions=nothing)
    return npu
