"""The third-party packages of an environment, as folders that every pair shares.

A layer is one `pip install --target`. pip does the work because it follows the user's index, and
to a CPU build of torch where they have one.
"""

from __future__ import annotations

import hashlib
import importlib.metadata
import importlib.util
import os
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from packaging.utils import canonicalize_name

from ascend_compat.errors import CompatError
from ascend_compat.sources import Source
from ascend_compat.sources.cache import cached
from ascend_compat.sources.settings import index_settings
from ascend_compat.verify.pins import plugin_pins, vllm_pins
from ascend_compat.verify.stack import Stack, listed, parsed

TRITON = "triton==3.6.0"

#: The list in requirements/ -> the packages that go with it but would bring a torch of their own.
_TORCH_USERS = {
    "transformers4": ("xgrammar==0.1.32", "compressed-tensors==0.13.0"),
    "transformers5": ("xgrammar==0.2.9", "compressed-tensors==0.17.0"),
}
_NMS_SCHEMAS = """\
import torch, torchvision.extension
for name in () if torchvision.extension._has_ops() else ("nms", "qnms"):
    schema = "(Tensor dets, Tensor scores, float iou_threshold) -> Tensor"
    torch.library.define(f"torchvision::{name}", schema)
"""


def digest(*parts: object) -> str:
    """A cache key. Whatever is cached under it may depend on this Python's ABI."""
    return hashlib.sha256(repr((sysconfig.get_config_var("SOABI"), *parts)).encode()).hexdigest()[:12]


def layers_for(stack: Stack, plugin: Source, vllm: Source, extra: Sequence[str] = ()) -> list[Path]:
    """The folders to put on sys.path, in order, each installed if it is not in the cache."""
    chosen = stack.packages
    torch = _layer("torch", [f"torch=={stack.torch}"], dependencies=False)
    vision = [f"torchvision=={stack.torchvision}"]
    layers = [torch, _layer("torchvision-mended", vision, dependencies=False, finish=_mend_torchvision)]
    if (pinned := f"transformers=={stack.transformers}") not in listed(chosen):
        layers.append(_layer("transformers", [pinned], dependencies=False))
        # These two move in step with transformers, which refuses to load beside the wrong ones.
        followers = _required(layers[-1], ("tokenizers", "huggingface"))
        layers.append(_layer("transformers-followers", followers, dependencies=True))
    layers.append(_layer(chosen, [*listed("common"), *listed(chosen)], dependencies=True))
    layers.append(_layer(f"{chosen}-torch-users", _TORCH_USERS[chosen], dependencies=False))
    if libraries := _required(torch, ("nvidia", "cuda")):  # the index's default build imports them
        layers.append(_layer("torch-libraries", libraries, dependencies=True))
    if stack.triton_ascend:
        layers.append(_layer("triton", [TRITON], dependencies=False))
    required = list(vllm.requires)
    for pin in vllm_pins(vllm.requires, plugin.requires, layers):
        layers.insert(0, _layer(pin.replace("==", "-"), [pin], dependencies=False))
        required += _required(layers[0], ("",))
    if pins := plugin_pins(plugin.requires, stack, layers):
        layers.insert(0, _layer("plugin-pins", pins, dependencies=True))
    if new := new_requirements(required, layers):
        layers.append(_layer("new-requirements", new, dependencies=False))
    if extra:
        layers.append(_layer("extra", extra, dependencies=True))
    return layers


def new_requirements(requires: Iterable[str], layers: Iterable[Path]) -> list[str]:
    """What vLLM, or a package that it pins, asks for and the lists in requirements/ do not know."""
    installed = (info.name.partition("-")[0] for layer in layers for info in layer.glob("*.dist-info"))
    known = {canonicalize_name(name) for name in (*installed, *listed("left_out"))}
    return sorted(str(each) for each in parsed(requires) if canonicalize_name(each.name) not in known)


def _required(layer: Path, prefixes: tuple[str, ...]) -> list[str]:
    """The requirements of a layer's one package whose names start so."""
    (package,) = importlib.metadata.distributions(path=[str(layer)])
    return [str(each) for each in parsed(package.requires or ()) if each.name.startswith(prefixes)]


def _mend_torchvision(layer: Path) -> None:
    """A CUDA build's extension does not load beside a CPU torch, and its Python half needs two schemas."""
    file = layer / "torchvision" / "_meta_registrations.py"
    file.write_text(_NMS_SCHEMAS + file.read_text(encoding="utf-8"), encoding="utf-8")


def _layer(
    name: str,
    requirements: Sequence[str],
    *,
    dependencies: bool,
    finish: Callable[[Path], None] | None = None,
) -> Path:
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
        if finish:
            finish(target)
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
