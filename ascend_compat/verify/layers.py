"""The third-party packages of an environment, as folders that every pair shares.

A layer is one `pip install --target`. pip does the work because it follows the user's index, and
to a CPU build of torch where they have one.
"""

from __future__ import annotations

import hashlib
import importlib.util
import os
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Iterable, Sequence
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from ascend_compat.errors import CompatError
from ascend_compat.sources import Source
from ascend_compat.sources.cache import cached
from ascend_compat.sources.settings import index_settings

TORCH = "torch==2.13.0"
TRITON = "triton==3.6.0"

#: The list in requirements/ -> the packages that go with it but would bring a torch of their own.
#: The first list that suits a pair is used.
_SETS = {
    "transformers4": ("torchvision==0.28.0", "xgrammar==0.1.32", "compressed-tensors==0.13.0"),
    "transformers5": ("torchvision==0.28.0", "xgrammar==0.2.9", "compressed-tensors==0.17.0"),
}


def digest(*parts: object) -> str:
    """A cache key. Whatever is cached under it may depend on this Python's ABI."""
    return hashlib.sha256(repr((sysconfig.get_config_var("SOABI"), *parts)).encode()).hexdigest()[:12]


def layers_for(plugin: Source, vllm: Source, extra: Sequence[str] = ()) -> list[Path]:
    """The folders to put on sys.path, in order, each installed if it is not in the cache."""
    chosen = dependency_set(plugin.requires, vllm.requires)
    layers = [
        _layer("torch", [TORCH], dependencies=False),
        _layer(chosen, [*_listed("common"), *_listed(chosen)], dependencies=True),
        _layer(f"{chosen}-torch-users", _SETS[chosen], dependencies=False),
    ]
    if libraries := _cuda_libraries(layers[0]):
        layers.append(_layer("torch-libraries", libraries, dependencies=True))
    # Plugins that predate transformers 5 can do without Triton, whose interpreter is slow. The plugin alone
    # decides, so that it takes the same paths on every vLLM as on its own.
    if dependency_set(plugin.requires) != "transformers4":
        layers.append(_layer("triton", [TRITON], dependencies=False))
    if new := new_requirements(vllm.requires, layers):
        layers.append(_layer("new-requirements", new, dependencies=False))
    if extra:
        layers.append(_layer("extra", extra, dependencies=True))
    return layers


def dependency_set(*requirement_lists: Iterable[str]) -> str:
    """The old set, unless a release asks for a newer transformers than that has."""
    old, new = _SETS
    (pinned,) = (each for each in _parsed(_listed(old)) if each.name == "transformers")
    available = next(iter(pinned.specifier)).version
    for wanted in _parsed(line for lines in requirement_lists for line in lines):
        floors = [each for each in wanted.specifier if not each.operator.startswith("<")]
        if wanted.name == "transformers" and not all(each.contains(available) for each in floors):
            return new
    return old


def new_requirements(requires: Iterable[str], layers: Iterable[Path]) -> list[str]:
    """What a vLLM newer than the lists in requirements/ asks for."""
    installed = (info.name.partition("-")[0] for layer in layers for info in layer.glob("*.dist-info"))
    known = {canonicalize_name(name) for name in (*installed, *_listed("left_out"))}
    return sorted(str(each) for each in _parsed(requires) if canonicalize_name(each.name) not in known)


def _cuda_libraries(torch: Path) -> list[str]:
    """Empty for a CPU build. The index's default build does not import without them."""
    (metadata,) = torch.glob("torch-*.dist-info/METADATA")
    lines = metadata.read_text(encoding="utf-8").splitlines()
    required = _parsed(line.partition(":")[2] for line in lines if line.startswith("Requires-Dist:"))
    return [str(each) for each in required if each.name.startswith(("nvidia", "cuda"))]


def _listed(name: str) -> list[str]:
    text = (Path(__file__).with_name("requirements") / f"{name}.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def _parsed(lines: Iterable[str]) -> list[Requirement]:
    """The requirements that apply to this machine."""
    try:
        parsed = [Requirement(line.strip()) for line in lines]
    except InvalidRequirement as error:
        raise CompatError(f"a requirement of this pair cannot be read: {error}") from None
    return [each for each in parsed if not each.marker or each.marker.evaluate({"extra": ""})]


def _layer(name: str, requirements: Sequence[str], *, dependencies: bool) -> Path:
    def install(scratch: Path) -> Path:
        print(f"Installing {name} with pip (once; later runs share it)", file=sys.stderr)
        target, log = scratch / "packages", scratch / "pip.log"
        command = [_python_with_pip(), "-m", "pip", "install", "--target", str(target), "--no-user"]
        command += ["--no-compile", "--no-warn-conflicts", *([] if dependencies else ["--no-deps"])]
        with log.open("w") as output:
            done = subprocess.run(
                [*command, *requirements],
                env=_pip_variables(scratch),
                stdout=sys.stderr if sys.stderr.isatty() else output,  # its progress bars
                stderr=output,
            )
        if done.returncode:
            said = "\n".join(log.read_text(errors="replace").splitlines()[-8:])
            raise CompatError(f"pip could not install {name}. Check your package index. It said:\n{said}")
        return target

    return cached(f"layer-{name}-{digest(sorted(requirements), dependencies)}", install)


def _pip_variables(scratch: Path) -> dict[str, str]:
    """pip reads its own settings, but not an index that was configured for uv."""
    variables = {**os.environ, "TMPDIR": str(scratch), "ASCEND_COMPAT": "0"}
    if urls := index_settings().index_urls:
        variables.update(PIP_INDEX_URL=urls[0], PIP_EXTRA_INDEX_URL=" ".join(urls[1:]))
    return variables


def _python_with_pip() -> str:
    """This Python, unless it was set up without pip, as uv and pipx do."""
    if importlib.util.find_spec("pip"):
        return sys.executable

    def create(scratch: Path) -> Path:
        try:
            venv.create(scratch / "venv", symlinks=True, with_pip=True)
        except (subprocess.CalledProcessError, SystemExit):
            raise CompatError(f"verify needs pip. Install it into {sys.prefix}.") from None
        return scratch / "venv"

    return str(cached(f"pip-{digest(sys.base_prefix)}", create) / "bin" / "python")
