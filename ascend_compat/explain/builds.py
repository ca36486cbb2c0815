"""Errors of compiled code: the plugin's build, its operators, CANN and the chip."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from ascend_compat.declare.subjects import WHEEL_CHIP
from ascend_compat.doctor import chips
from ascend_compat.doctor.commands import plugin_for
from ascend_compat.doctor.compiled import rebuild, triton_fix
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.problem import Problem
from ascend_compat.doctor.recipes import install_pair
from ascend_compat.doctor.record import load_record
from ascend_compat.doctor.stack import cann_fix
from ascend_compat.logs.errors import Error
from ascend_compat.resolve import cann
from ascend_compat.resolve.chips import named_in

Rule = Callable[[Error, Installed], Problem | None]
_TOOLS = "apt-get install -y gcc g++ cmake ninja-build libnuma-dev git  # with yum, numactl-devel and gcc-c++"


def _on(installed: Installed, chip: str | None) -> Installed:
    return replace(installed, host=replace(installed.host, chip=chip))


def _other_chip(error: Error, installed: Installed) -> Problem:
    words = re.search(r"current device \S+ (\S+)", str(error), re.IGNORECASE)
    chip = (words and named_in(words[1])) or installed.host.chip
    message = (
        f"The plugin was built for another chip than this {chip or 'one'}. "
        f"The wheels on the index are for the {WHEEL_CHIP}; SOC_VERSION chooses the chip of a build."
    )
    return Problem("chip-mismatch", message, rebuild(_on(installed, chip)))


def _unknown_chip(error: Error, installed: Installed) -> Problem:
    number = re.search(r"soc_version: (\d+)", str(error))
    if number and int(number[1]) < 200:  # torch-npu numbers the 310P from 200, and later chips above that
        message = (
            "This is a first-generation Ascend 910 (910A), which no vllm-ascend supports, whatever "
            "npu-smi calls it."
        )
        return Problem("chip-missing", message, "")
    later = load_record().default_plugin
    message = (
        "This vllm-ascend does not support this chip, or does not know its name. "
        f"{later.version} has builds for the {', '.join(later.chips)}; `doctor --chip` gives the "
        "recipe for each."
    )
    return Problem("chip-missing", message, install_pair(later.version, later.vllm, installed.host).script)


def _chip_not_given(error: Error, installed: Installed) -> Problem:
    values = ", ".join(
        f"{row['soc']} for the {chip}" for chip, row in load_record().default_plugin.chips.items()
    )
    message = f"The build found no card to ask. Set SOC_VERSION: {values}."
    return Problem(
        "chip-not-given", message, f"export SOC_VERSION={chips.soc_of(installed.host.chip or WHEEL_CHIP)}"
    )


def _operators(error: Error, installed: Installed) -> Problem:
    message = (
        "The plugin's own compiled operators are missing, or were built for another torch, CANN or chip."
    )
    if "aclnn" in str(error):
        wanted = f" This plugin needs CANN {installed.plugin.cann}." if installed.plugin else ""
        message = f"An operator is missing: one of the plugin's custom ops, or one of a later CANN.{wanted}"
    advice = " Reinstall the plugin. If that does not bring it, this release lacks it: move to a later pair."
    return Problem("operators-missing", message + advice, rebuild(installed))


def _cann(error: Error, installed: Installed) -> Problem:
    plugin = installed.plugin or load_record().plugins.get(plugin_for(installed.vllm) or "")
    wanted = (
        f"vllm-ascend {plugin.version} is built with CANN {plugin.cann}"
        if plugin
        else "Each plugin needs one"
    )
    here = f", and this machine has {installed.host.cann}" if installed.host.cann else ""
    message = f"The usual cause is a CANN that does not match the plugin. {wanted}{here}."
    return Problem("cann-mismatch", message, cann_fix(replace(installed, plugin=plugin)))


def _no_compiler(error: Error, installed: Installed) -> Problem:
    return Problem(
        "no-compiler", "This is built from source, and a C++ compiler, CMake or a header is missing.", _TOOLS
    )


def _build(error: Error, installed: Installed) -> Problem:
    message = (
        "The build failed, and its own error is further up. It needs the tools below and CANN's environment. "
        "An old release may not build with today's build requirements; its official image needs no build."
    )
    return Problem("build-failed", message, f"{_TOOLS}\n{cann.source()}")


def _triton(error: Error, installed: Installed) -> Problem:
    if (named_in(error.detail) or installed.host.chip) == "310P":
        message = (
            "triton-ascend cannot compile for the 310P. Remove it; a model that needs it needs a "
            "later plugin."
        )
        return Problem("triton-broken", message, triton_fix(_on(installed, "310P")))
    message = (
        "Triton could not compile a kernel. Start from the plugin's own triton-ascend and an empty cache. "
        "If it still fails, the fault is that release's or its CANN's, and a later pair has later ones."
    )
    return Problem("triton-broken", message, f"rm -rf ~/.triton/cache\n{triton_fix(installed, needed=True)}")


BUILDS: dict[str, Rule] = {
    r"of bin package does not match|does not match the installed version's device": _other_chip,
    r"(support|[Uu]nsupported|Undefined) soc_?version|Unable to recognize chip name": _unknown_chip,
    r"Could not determine chip type|Get chip info failed": _chip_not_given,
    r"\.so: undefined symbol: (acl|Hccl|rt[A-Z])": _cann,
    r"aclnn\w+.* not in libopapi|libcust_opapi|libvllm_ascend_kernels\.so: cannot"
    r"|'_C_ascend' object has no": _operators,
    r"No CMAKE_\w+_COMPILER|Cannot find CMake|(numa|Python)\.h: No such|command '\S*(gcc|g\+\+"
    r"|c\+\+)' failed: No such": _no_compiler,
    r"ascend_compiler|csrc/\S+: (fatal )?error:": _cann,
    r"CMake configuration failed|Build library failed|Failed building (wheel|editable) for vllm": _build,
    r"^triton\..*CompilationError|Failed to compile \S*launcher": _triton,
}
