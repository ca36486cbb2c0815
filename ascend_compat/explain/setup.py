"""Errors that come of how things were installed or started, not of a change in vLLM."""

from __future__ import annotations

import re
from dataclasses import replace

from ascend_compat.doctor.commands import install_checkout
from ascend_compat.doctor.problem import Problem
from ascend_compat.explain.dependencies import DOCTOR, dependency_problem
from ascend_compat.explain.installers import installer_problem
from ascend_compat.explain.machine import Machine
from ascend_compat.logs.errors import Error
from ascend_compat.resolve import cann

_PACKAGE = r"'(vllm|vllm_ascend)'"
_SHADOW = (
    rf"from {_PACKAGE} \(unknown location\)|module {_PACKAGE} has no attribute '(?:__version__|LLM)'"
    rf"|{_PACKAGE} is not a package|name '(?:LLM|SamplingParams|__version__)' from [\w ]*{_PACKAGE}"
)
#: What gives the same errors, the likeliest first.
_CAUSES = {
    "operators-missing": ["operators-missing", "chip-mismatch", "cann-mismatch", "torch-mismatch"],
    "backend-missing": ["cann-missing", "cann-mismatch", "torch-mismatch"],
}


def setup_problem(error: Error, machine: Machine) -> Problem | None:
    """Where doctor finds the same here, its words are added: they name the very folder or value."""
    problem = (
        installer_problem(error, machine.installed)
        or _recognise(error, machine)
        or dependency_problem(error, machine.installed)
    )
    codes = _CAUSES.get(problem.code, [problem.code]) if problem else ()
    found = next((each for code in codes for each in machine.problems if each.code == code), None)
    if problem and found:
        return replace(found, message=f"{problem.message} On this machine: {found.message}")
    return problem


def _recognise(error: Error, machine: Machine) -> Problem | None:
    text = str(error)
    if found := re.search(_SHADOW, text):
        name = found[found.lastindex or 0]
        message = (
            f"A folder named {name}, or a file {name}.py, in the working "
            "directory or beside the script hides the installed package. Rename it, or start from elsewhere."
        )
        return Problem("shadowed", message, 'cd "$(mktemp -d)"')
    if found := re.search(
        r"(lib(?:hccl|ascend|acl|atb|ge_|graph|opapi|nnop)\w*\.so)\S*: cannot open shared", text
    ):
        if found[1] == "libascend_hal.so":
            message = "The NPU driver is not installed, or /usr/local/Ascend/driver is not in the container."
            return Problem("driver-missing", f"{found[1]} is the driver's. {message}", "npu-smi info")
        part = "CANN's NNAL package" if "atb" in found[1] else "CANN"
        message = f"{part} is missing, or its set_env.sh was not sourced."
        return Problem("nnal-missing" if "atb" in found[1] else "cann-missing", message, cann.source())
    if re.search(r"No module named '(acl|te|tbe)'|Failed to load the backend extension", text):
        message = "CANN's set_env.sh was not sourced, or torch-npu does not fit this torch or CANN."
        return Problem("backend-missing", message, f"{cann.source()}\n{DOCTOR}")
    if "Invalid vllm version" in text:
        message = (
            "The plugin cannot parse VLLM_VERSION, or vLLM's own version. With shims on, it reads the code."
        )
        return Problem("vllm-version-unparsable", message, "unset VLLM_VERSION\nexport ASCEND_COMPAT=1")
    if "Failed to infer device type" in text:
        message = "vLLM found no platform: vllm-ascend is missing, failed to load, or is not in VLLM_PLUGINS."
        return Problem("plugin-filtered", message, DOCTOR)
    if found := re.search(
        r"(?:No module named|name '_build_info' from) '(vllm|torch_npu|vllm_ascend)[.']", text
    ):
        if re.search(r"_build_info|vllm_ascend_C", text):
            message = "vllm-ascend was not built here: its source is on the path, but was never installed."
            return Problem(
                "not-built",
                message,
                f"{install_checkout('vllm_ascend', '.', machine.installed.host.pip)}  # in its "
                "checkout, with CANN",
            )
        if found[0].endswith("'"):
            return Problem("not-installed", f"{found[1]} is not installed in the Python that ran.", DOCTOR)
    if re.search(r"ascend_compat\.errors\.|ascend-compat doctor", text):
        return Problem("refused", "ascend_compat stopped this on purpose; its message says why.", DOCTOR)
    return None
