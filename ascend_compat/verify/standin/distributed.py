"""HCCL, Huawei's collective library, played by gloo."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

import torch.distributed as dist
from torch.utils._python_dispatch import _disable_current_modes

from .placement import is_npu
from .stateless import ProcessGroupHCCL
from .surface import module


def install() -> None:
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
