"""`torch.npu` and the other submodules of torch_npu: one server's cards, whose work is always done."""

from __future__ import annotations

import contextlib
import enum
import itertools
from collections.abc import Sequence
from types import ModuleType, SimpleNamespace

import torch
from torch import Tensor

from . import graphs, pools, streams
from .chips import CHIP
from .device import set_device
from .placement import current_device
from .streams import Event, Stream
from .surface import module, nothing

NAME = f"{CHIP.soc} (CPU stand-in)"
MEMORY = 1 << 30
_GRAPHS = (
    "ExternalEvent NPUGraph graph graph_task_group_begin graph_task_group_end graph_task_update_begin "
    "graph_task_update_end is_current_stream_capturing"
)
_STREAMS = "Event Stream current_stream default_stream set_stream stream synchronize"
_POOLS = "MemPool NPUPluggableAllocator use_mem_pool"


class Format(enum.IntEnum):
    ND = 2
    FRACTAL_NZ = 29


def empty_with_format(size: Sequence[int], *, acl_format: int = Format.ND, **options: object) -> Tensor:
    return torch.ops.npu.npu_format_cast(torch.empty(size, **options), acl_format)


#: Members of torch_npu itself. The numbers are its codes for the types that torch lacks.
CONSTANTS = {
    "Format": Format,
    "empty_with_format": empty_with_format,
    "get_npu_format": lambda tensor: Format.ND,
    "hifloat8": 290,
    "float8_e8m0fnu": 293,
    "float4_e2m1fn_x2": 296,
}


_readings = itertools.count(1)


def mem_get_info(device: object = None) -> tuple[int, int]:
    # The worker asserts that free memory has shrunk between two readings.
    return MEMORY - MEMORY // 32 - 1024 * next(_readings) + sum(pools.released.values()), MEMORY


def memory_stats(device: object = None) -> dict[str, int]:
    return {
        f"{kind}_bytes.all.{when}": 0 for kind in ("allocated", "reserved") for when in ("peak", "current")
    }


def get_device_properties(device: object = None) -> SimpleNamespace:
    return SimpleNamespace(
        name=NAME, uuid="0", total_memory=MEMORY, multi_processor_count=2, cube_core_num=2, vector_core_num=2
    )


def _members(home: ModuleType, names: str) -> dict[str, object]:
    return {name: getattr(home, name) for name in names.split()}


def install() -> ModuleType:
    """Create the submodules, and return `torch_npu.npu`."""
    idle = (
        "empty_cache manual_seed manual_seed_all reset_peak_memory_stats set_compile_mode "
        "set_deterministic_level set_op_timeout_ms"
    )
    npu = module(
        "torch_npu.npu",
        **_members(graphs, _GRAPHS),
        **_members(pools, _POOLS),
        **_members(streams, _STREAMS),
        graph_pool_handle=lambda: (0, 1),
        **dict.fromkeys(idle.split(), nothing),
        set_device=set_device,
        CubeMathType=SimpleNamespace(KEEP_DTYPE=0),
        config=SimpleNamespace(),
        matmul=SimpleNamespace(allow_hf32=False, cube_math_type=None),
        current_device=current_device,
        device=contextlib.nullcontext,
        device_count=lambda: CHIP.devices,
        get_device_name=lambda device=None: NAME,
        get_device_properties=get_device_properties,
        get_soc_version=lambda: CHIP.soc_number,
        is_available=lambda: True,
        is_initialized=lambda: True,
        max_memory_allocated=lambda device=None: 0,
        mem_get_info=mem_get_info,
        memory_allocated=lambda device=None: 0,
        memory_reserved=lambda device=None: 0,
        memory_stats=memory_stats,
        _is_in_bad_fork=lambda: False,
    )
    module("torch_npu.npu.streams", Event=Event, Stream=Stream)
    module("torch_npu.npu.memory", **_members(pools, _POOLS))
    module("torch_npu._C", _NPUTaskGroupHandle=graphs.TaskGroup, _weak_ref_tensor=Tensor.detach)
    module("torch_npu._inductor")
    module("torch_npu.profiler")
    module("torch_npu.profiler.dynamic_profile", "step")
    module("torch_npu.op_plugin")
    module("torch_npu.op_plugin.atb")
    module("torch_npu.op_plugin.atb._atb_ops", _register_atb_extensions=nothing)
    return npu
