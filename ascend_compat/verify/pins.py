"""Where the shared lists of packages differ from what the recipe of `doctor` installs for one pair.

The recipe installs vLLM first, and then the plugin and triton-ascend, so the pins of those two win.
"""

from __future__ import annotations

import importlib.metadata
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from ascend_compat.verify.stack import Stack, listed, parsed

#: `Stack` chooses these.
_OF_THE_STACK = {"torch", "torchvision", "transformers"}
#: vLLM pins these for CUDA alone, and the recipe builds it for no device.
_CUDA_PINS = {"numba", "apache-tvm-ffi"}


def plugin_pins(plugin: Iterable[str], stack: Stack, layers: Sequence[Path]) -> list[str]:
    """Return the plugin's requirements that `layers` do not meet, and those that depend on them.

    pip is to resolve them together: an older numpy, for example, needs an older pandas.
    """
    wanted = parsed([*plugin, "pandas"])  # our lists install it even where the plugin does not ask for it
    installed = _installed(layers)
    if stack.triton_ascend and Version("3.2.1") <= Version(stack.triton_ascend) < Version("3.3"):
        wanted += parsed(listed("triton-ascend-3.2"))
    if sys.version_info >= (3, 13):  # numpy 1 has no wheels for it
        wanted = [each for each in wanted if _name(each) != "numpy"]
    needs = {
        name: {_name(each) for each in parsed(installed[name].requires or ())}
        for name in map(_name, wanted)
        if name in installed and name not in _OF_THE_STACK
    }
    # With its dependencies, a package that uses torch would bring a second torch.
    wanted = [each for each in wanted if _name(each) in needs and "torch" not in needs[_name(each)]]
    unmet = {_name(each) for each in wanted if installed[_name(each)].version not in each.specifier}
    return sorted({str(each) for each in wanted if _name(each) in unmet or needs[_name(each)] & unmet})


def vllm_pins(vllm: Iterable[str], plugin: Iterable[str], layers: Sequence[Path]) -> list[str]:
    """Return the exact pins of vLLM that `layers` do not meet and that the plugin does not overrule."""
    installed, rules, pins = _installed(layers), parsed(plugin), []
    for requirement in parsed(vllm):
        name = _name(requirement)
        exact = [rule.version for rule in requirement.specifier if rule.operator == "=="]
        if not exact or "*" in exact[0] or name not in installed or name in _OF_THE_STACK | _CUDA_PINS:
            continue
        allowed = all(exact[0] in rule.specifier for rule in rules if _name(rule) == name)
        if allowed and installed[name].version not in requirement.specifier:
            pins.append(f"{name}=={exact[0]}")
    return pins


def _installed(layers: Sequence[Path]) -> dict[str, importlib.metadata.Distribution]:
    """Map each package's name to its copy in the first layer that has one."""
    found = importlib.metadata.distributions(path=[str(layer) for layer in reversed(layers)])
    return {canonicalize_name(each.name): each for each in found}


def _name(requirement: Requirement) -> str:
    return canonicalize_name(requirement.name)
