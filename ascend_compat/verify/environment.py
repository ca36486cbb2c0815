"""A Python that holds one vllm-ascend, one vLLM and this very ascend_compat.

On the CPU it is a virtual environment of links and path entries over shared layers, so a new pair
installs nothing. On an NPU it is the user's own Python.
"""

from __future__ import annotations

import importlib.metadata
import importlib.util
import os
import re
import sys
import venv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from ascend_compat.declare.feature import Chip
from ascend_compat.errors import CompatError
from ascend_compat.resolve.distributions import UNKNOWN
from ascend_compat.resolve.kept import state_home
from ascend_compat.resolve.locate import PACKAGE
from ascend_compat.sources import Source, cache_dir, obtain
from ascend_compat.sources.cache import cached
from ascend_compat.sources.metadata import Metadata, write_dist_info
from ascend_compat.switches import FOLDER, shims_folder
from ascend_compat.verify.layers import digest, layers_for
from ascend_compat.verify.machine import Machine, this_machine
from ascend_compat.verify.schemas import schema_layers
from ascend_compat.verify.stack import Stack, stack_for

CHIP = "_ASCEND_COMPAT_CHIP"

_EVERYWHERE = {
    "VLLM_HOST_IP": "127.0.0.1",  # or vLLM opens a socket towards a public address to find its own
    "GLOO_SOCKET_IFNAME": "lo",
    "VLLM_NO_USAGE_STATS": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "PYTHONUNBUFFERED": "1",
    "NO_COLOR": "1",
}

# The models are tiny: a second thread, or compiling anything, costs more than it saves.
_ON_CPU = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    "PYTHONHASHSEED": "0",  # the order of a set decides which row of the batch a request gets
    # glibc keeps freed memory, so the trace's copies of tensors cause no new page faults.
    "MALLOC_MMAP_THRESHOLD_": str(1 << 25),
    "MALLOC_TRIM_THRESHOLD_": str(1 << 28),
    "NUMBA_DISABLE_JIT": "1",
    "TVM_FFI_DISABLE_TORCH_C_DLPACK": "1",  # or importing xgrammar compiles a C++ library for a minute
    "CUDA_VISIBLE_DEVICES": "",
    "PYTORCH_NVML_BASED_CUDA_CHECK": "1",  # or looking for a GPU marks each later fork as unsafe
}

# The imports make millions of objects and next to no garbage, and vLLM collects to free a card's memory.
_NO_GC = "import gc; gc.disable(); gc.collect = lambda generation=2: 0\n"
# vLLM's processes spin as they wait for each other, which takes the cores from those that have work.
_NO_SPINNING = "import os, time; os.sched_yield = lambda sleep=time.sleep: sleep(0.001)\n"
# The stand-in asks each collective for its kind of reduction, which torch 2.9 does not tell Python.
_REDUCTIONS = "def load():\n    import torch\n    torch.ScriptObject.op = lambda self: 'of an unknown kind'\n"

#: The caller's settings that would change what a run on the CPU means.
_NOT_INHERITED = re.compile(
    r"PYTHON|VLLM_(?!LOGGING_LEVEL)|TORCH|TRITON_|ASCEND_(?!COMPAT_[SC])|VIRTUAL_ENV$"
)


@dataclass(frozen=True)
class Environment:
    plugin: Source
    vllm: Source
    device: str
    python: Path
    variables: Mapping[str, str]
    """The whole environment of a process. It leaves ASCEND_COMPAT unset."""
    folder: Path
    """A working directory, since the plugin writes to that."""
    layers: tuple[Path, ...] = ()
    stack: Stack | None = None
    """None on an NPU, where `machine` has the user's."""
    chip: Chip | None = None
    """The chip that the stand-in plays. None leaves the choice to each feature, and is an A2 otherwise."""
    machine: Machine | None = None
    """The real cards, which have that chip. None on the stand-in."""
    native_vllm: Source | None = None
    """The plugin's own vLLM, where the caller knows a nearer one than its release."""

    def on_chip(self, chip: Chip | None) -> Environment:
        """Return the same environment, with the stand-in playing `chip`. Real cards stay what they are."""
        if self.machine:
            return self
        return replace(self, chip=chip, variables={**self.variables, CHIP: chip or "A2"})

    @property
    def label(self) -> str:
        return f"{self.plugin.label} on {self.vllm.label}"


def environment(
    plugin: str | Source | None,
    vllm: str | Source | None,
    *,
    device: str = "cpu",
    extra: Sequence[str] = (),
    transformers: str | None = None,
    chip: Chip | None = None,
) -> Environment:
    """`plugin` and `vllm` are what `obtain` takes or returns. `extra` lists more requirements, and
    `transformers` replaces the plugin's."""
    if sys.platform != "linux":
        raise CompatError("verify runs on Linux only, as vllm-ascend does. Use a container or WSL.")
    if device == "npu":
        return _on_npu(plugin, vllm)
    plugin, vllm = obtain(plugin, "vllm_ascend"), obtain(vllm, "vllm")
    stack = stack_for(plugin.requires, vllm.requires)
    stack = replace(stack, transformers=transformers or stack.transformers)
    layers = [*layers_for(stack, plugin, vllm, extra), *schema_layers(plugin, stack)]
    prefix = _virtual_environment([_importable(plugin), _importable(vllm), *layers], stack)
    folder = _folder("pairs", prefix.name)
    variables = {
        **{name: value for name, value in os.environ.items() if not _NOT_INHERITED.match(name)},
        **_EVERYWHERE,
        **_ON_CPU,
        "PATH": os.pathsep.join([str(prefix / "bin"), os.environ.get("PATH", os.defpath)]),
        FOLDER: shims_folder(),
        "HOME": str(folder),  # the plugin writes to ~/.config
        "XDG_STATE_HOME": state_home(),  # so a launch here finds what the user's `verify` has kept
        "HF_HOME": os.environ.get("HF_HOME") or str(_user_cache() / "huggingface"),
        "PYTHONPYCACHEPREFIX": str(_folder("bytecode")),  # shared by all pairs, and out of the user's trees
        "VLLM_CACHE_ROOT": str(_folder("vllm", digest(vllm.package_dir))),
    }
    if vllm.version != UNKNOWN and not (vllm.package_dir / "_version.py").exists():
        variables["VLLM_VERSION"] = vllm.version  # an unbuilt checkout says "dev", which the plugin refuses
    python = prefix / "bin" / "python"
    return Environment(plugin, vllm, device, python, variables, folder, tuple(layers), stack).on_chip(chip)


def _on_npu(plugin: str | Source | None, vllm: str | Source | None) -> Environment:
    if not importlib.util.find_spec("torch_npu"):
        raise CompatError(
            "--device npu runs in this Python, which has no torch-npu. "
            "Run it where vllm-ascend is installed, or leave it out to use the CPU stand-in."
        )
    installed = obtain(None, "vllm_ascend")
    if obtain(plugin, "vllm_ascend").package_dir != installed.package_dir:
        raise CompatError(
            "--device npu runs the installed vllm-ascend, whose kernels were built for this machine. "
            "Leave out --plugin, or install that one."
        )
    variables = {**os.environ, **_EVERYWHERE, FOLDER: shims_folder()}
    variables.pop("ASCEND_COMPAT", None)
    if vllm is not None:  # on an NPU vLLM is pure Python, so any tree of it will do
        vllm = obtain(vllm, "vllm")
        paths = [str(_importable(vllm)), *filter(None, [os.environ.get("PYTHONPATH")])]
        variables["PYTHONPATH"] = os.pathsep.join(paths)
    folder = _folder("pairs", "npu")
    machine = this_machine(variables, folder)
    env = Environment(installed, obtain(vllm, "vllm"), "npu", Path(sys.executable), variables, folder)
    return replace(env, chip=cast(Chip, machine.chip), machine=machine)


def _user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))


def _folder(*names: str) -> Path:
    folder = cache_dir().joinpath("verify", *names)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _importable(source: Source) -> Path:
    """A folder for sys.path that holds the package, its metadata and nothing else."""
    if source.root.parent == cache_dir() / "sources":
        return source.root
    name = source.package_dir.name
    metadata = Metadata(source.version, source.requires, source.entry_points)

    def link(scratch: Path) -> Path:
        view = scratch / "view"
        view.mkdir()
        (view / name).symlink_to(source.package_dir)
        write_dist_info(view, name, metadata)
        return view

    return cached(f"view-{name}-{digest(source.package_dir, metadata)}", link)


def _virtual_environment(paths: Sequence[Path], stack: Stack) -> Path:
    site = Path("lib", "python{}.{}".format(*sys.version_info), "site-packages")
    links = {
        site / "ascend_compat": PACKAGE,
        site / "ascend_compat.pth": PACKAGE.with_name("ascend_compat.pth"),
        site / "_ascend_compat_unreached.py": PACKAGE.with_name("_ascend_compat_unreached.py"),
        site / "torch_npu": PACKAGE / "verify" / "standin",
    }
    files = {
        # Sorts before ascend_compat.pth, which needs these paths.
        site / "00-layers.pth": "".join(f"{path}\n" for path in paths),
        site / "00-no-gc.pth": _NO_GC,
        site / "00-no-spinning.pth": _NO_SPINNING,
        Path("bin", "vllm"): _script("vllm.entrypoints.cli.main"),
        Path("bin", "ascend-compat"): _script("ascend_compat.cli"),
    }
    distributions = {
        "torch_npu": Metadata("0+standin", (), "[torch.backends]\ntorch_npu = torch_npu:_autoload\n"),
        "ascend_compat": _own_metadata(),
    }
    if stack.torch.startswith("2.9."):
        files[site / "_reductions.py"] = _REDUCTIONS
        distributions["reductions"] = Metadata("0", (), "[torch.backends]\nreductions = _reductions:load\n")
    if stack.triton_ascend:
        distributions["triton_ascend"] = Metadata(stack.triton_ascend, (), "")

    def create(scratch: Path) -> Path:
        prefix = scratch / "venv"
        venv.create(prefix, symlinks=True)
        for name, target in links.items():
            (prefix / name).symlink_to(target)
        for name, text in files.items():
            (prefix / name).write_text(text, encoding="utf-8")
            (prefix / name).chmod(0o755 if text.startswith("#!") else 0o644)
        for package, metadata in distributions.items():
            write_dist_info(prefix / site, package, metadata)
        return prefix

    return cached(f"pair-{digest(sys.base_prefix, links, files, distributions)}", create)


def _script(module: str) -> str:
    # The guard keeps a spawned process, which imports its parent's script, from running the command again.
    return f"#!/usr/bin/env python\nfrom {module} import main\nif __name__ == '__main__':\n    exit(main())\n"


def _own_metadata() -> Metadata:
    """Our version and entry points, so that vLLM finds in the environment what it would find here."""
    for found in importlib.metadata.distributions(name="ascend-compat"):
        return Metadata(found.version, (), found.read_text("entry_points.txt") or "")
    return Metadata("0", (), "")
