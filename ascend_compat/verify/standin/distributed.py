"""HCCL, Huawei's collective library, played by gloo."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

import torch
import torch.distributed as dist
from torch.utils._python_dispatch import _disable_current_modes

from .placement import is_npu
from .stateless import ProcessGroupHCCL
from .surface import module, only


def _gather_parts_of_unequal_size() -> None:
    """HCCL can, and gloo cannot. Each rank broadcasts its part instead."""
    gather = dist.all_gather

    def all_gather(tensor_list: list[Any], tensor: Any, group: Any = None, async_op: bool = False) -> Any:
        if torch.compiler.is_compiling() or all(part.shape == tensor.shape for part in tensor_list):
            return gather(tensor_list, tensor, group, async_op)
        only(False, async_op=async_op)
        tensor_list[dist.get_rank(group)].copy_(tensor)
        for rank, part in enumerate(tensor_list):
            dist.broadcast(part, group=group, group_src=rank)
        return None

    dist.all_gather = all_gather


def install() -> None:
    _gather_parts_of_unequal_size()
    module("torch_npu._C._distributed_c10d", ProcessGroupHCCL=ProcessGroupHCCL)
    dist.Backend.register_backend("hccl", lambda *group: dist.ProcessGroupGloo(*group), devices=["cpu"])
    wait = dist.Work.wait

    def wait_unseen(*args: Any, **kwargs: Any) -> Any:
        with _disable_current_modes():  # gloo finishes some collectives here, which a graph must not capture
            return wait(*args, **kwargs)

    dist.Work.wait = wait_unseen
    dist.is_hccl_available = lambda: True
    backend_for = dist.ProcessGroup._get_backend

    def backend_or_name(group: Any, device: Any) -> Any:
        if is_npu(device):  # the MoE dispatchers ask for the communicator's name as they are built
            return SimpleNamespace(get_hccl_comm_name=lambda rank, **options: group.group_name)
        return backend_for(group, device)

    dist.ProcessGroup._get_backend = backend_or_name
