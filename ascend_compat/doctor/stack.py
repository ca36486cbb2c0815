"""Whether Python, torch, torch-npu and CANN fit each other. vLLM's own torch pin is ignored."""

from __future__ import annotations

import platform
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ascend_compat.doctor import cann
from ascend_compat.doctor.commands import PIP
from ascend_compat.doctor.problem import Problem
from ascend_compat.resolve.distributions import claiming
from ascend_compat.resolve.identify import parse
from ascend_compat.resolve.matrix import Release

_PYTHONS = [f"3.{minor}" for minor in range(10, 14)]


@dataclass(frozen=True)
class Stack:
    python: str
    torch: str | None
    torch_npu: str | None
    cann: str | None


def find_stack(folders: Sequence[str]) -> Stack:
    torch, torch_npu = (
        next((record.version for record in claiming(package, folders)), None)
        for package in ("torch", "torch_npu")
    )
    return Stack(platform.python_version().rstrip("+"), torch, torch_npu, cann.version())


def problems(stack: Stack, plugin: Release | None) -> Iterator[Problem]:
    """`plugin` is the installed release, if it is one."""
    npu = parse(stack.torch_npu)
    if npu and npu.major:  # the CPU stand-in is numbered 0, and needs none of this
        yield from _python(stack.python, plugin)
        yield from _torch(npu, parse(stack.torch), plugin)
        yield from _cann(stack.cann, plugin)


def _python(version: str, plugin: Release | None) -> Iterator[Problem]:
    allowed = SpecifierSet((plugin and plugin.python) or "", prereleases=True)
    if plugin and version not in allowed:
        newest = [*allowed.filter(_PYTHONS)][-1]
        yield Problem(
            "python-mismatch",
            f"vllm-ascend {plugin.version} needs Python {plugin.python}, not {version}.",
            f"python{newest} -m venv ascend && source ascend/bin/activate  # then install the pair there",
        )


def _torch(npu: Version, torch: Version | None, plugin: Release | None) -> Iterator[Problem]:
    wanted = parse(plugin.torch_npu) if plugin else None
    if plugin and wanted and wanted.release != npu.release:
        yield Problem(
            "torch-mismatch",
            f"vllm-ascend {plugin.version} is built for torch-npu {wanted}, but torch-npu is {npu}.",
            f"{PIP} install torch=={wanted.base_version} torch-npu=={wanted}",
        )
    elif not torch or torch.release != npu.release:
        yield Problem(
            "torch-mismatch",
            f"torch-npu {npu} is built for torch {npu.base_version}, but torch is {torch or 'missing'}.",
            f"{PIP} install torch=={npu.base_version}",
        )


def _cann(version: str | None, plugin: Release | None) -> Iterator[Problem]:
    wanted = plugin.cann if plugin else None
    install = (
        f"# install CANN {wanted or 'and NNAL'} from https://www.hiascend.com/cann, then\n{cann.source()}"
    )
    if not cann.loadable():
        found = cann.scripts()
        cause = "its" if found else "it is missing, or its"
        yield Problem(
            "cann-missing",
            f"torch-npu needs CANN, and {cause} set_env.sh was not sourced: libhccl.so will not be found.",
            cann.source(found) if found else install,
        )
    elif plugin and wanted and version and version.split(".")[:2] != wanted.split(".")[:2]:
        yield Problem(
            "cann-mismatch",
            f"vllm-ascend {plugin.version} is built for CANN {wanted}, not {version}.",
            install,
        )
