"""Whether Python, torch, torch-npu and CANN fit each other. vLLM's own torch pin is ignored."""

from __future__ import annotations

import platform
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ascend_compat.doctor import cann
from ascend_compat.doctor.commands import PIP
from ascend_compat.doctor.metadata import find_metadata
from ascend_compat.doctor.problem import Problem
from ascend_compat.resolve.identify import parse


@dataclass(frozen=True)
class Stack:
    python: str
    torch: str | None
    torch_npu: str | None
    cann: str | None


def find_stack(folders: Sequence[str]) -> Stack:
    torch, torch_npu = (
        next((record.version for record in find_metadata(package, folders)), None)
        for package in ("torch", "torch_npu")
    )
    return Stack(platform.python_version(), torch, torch_npu, cann.version())


def problems(stack: Stack) -> Iterator[Problem]:
    npu, torch = parse(stack.torch_npu), parse(stack.torch)
    if not (npu and npu.major):  # the CPU stand-in is numbered 0, and needs neither
        return
    if not torch or torch.release != npu.release:
        yield Problem(
            "torch-mismatch",
            f"torch-npu {npu} is built for torch {npu.base_version}, but torch is {torch or 'missing'}.",
            f"{PIP} install torch=={npu.base_version}",
        )
    if not cann.loadable():
        found = cann.scripts()
        cause = (
            "its set_env.sh was not sourced" if found else "it is missing, or its set_env.sh was not sourced"
        )
        yield Problem(
            "cann-missing",
            f"torch-npu needs CANN, and {cause}: `import torch` will fail on libhccl.so.",
            cann.source(found) if found else f"# install CANN first\n{cann.source()}",
        )
