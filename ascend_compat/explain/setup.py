"""Errors that come of how things were installed or started, not of a change in vLLM."""

from __future__ import annotations

import re

from ascend_compat.doctor import cann
from ascend_compat.doctor.commands import choices, install_pair
from ascend_compat.doctor.problem import Problem
from ascend_compat.explain.machine import Machine
from ascend_compat.logs.errors import Error
from ascend_compat.resolve.matrix import Matrix

_PACKAGE = r"'(vllm|vllm_ascend)'"
_SHADOW = (
    rf"from {_PACKAGE} \(unknown location\)|module {_PACKAGE} has no attribute '(?:__version__|LLM)'"
    rf"|{_PACKAGE} is not a package|name '(?:LLM|SamplingParams|__version__)' from [\w ]*{_PACKAGE}"
)
_DOCTOR = "ascend-compat doctor  # on that machine, in the same folder and environment"


def setup_problem(error: Error, machine: Machine, matrix: Matrix) -> Problem | None:
    """If doctor finds the same on this machine, its version, which names the very folder or value."""
    problem = _recognise(error, machine, matrix)
    return problem and next((each for each in machine.problems if each.code == problem.code), problem)


def _recognise(error: Error, machine: Machine, matrix: Matrix) -> Problem | None:
    text = str(error)
    if found := re.search(_SHADOW, text):
        name = found[found.lastindex or 0]
        message = (
            f"This is not a version problem. A folder named {name}, or a file {name}.py, in the working "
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
        message = f"This is not a version problem. {part} is missing, or its set_env.sh was not sourced."
        return Problem("nnal-missing" if "atb" in found[1] else "cann-missing", message, cann.source())
    if re.search(r"torch_npu\S*\.so: undefined symbol", text):
        return Problem("torch-mismatch", "This torch-npu was built for another torch or CANN.", _DOCTOR)
    if "Invalid vllm version" in text:
        message = (
            "The plugin cannot parse VLLM_VERSION, or vLLM's own version. With shims on, it reads the code."
        )
        return Problem("vllm-version-unparsable", message, "unset VLLM_VERSION\nexport ASCEND_COMPAT=1")
    if "Failed to infer device type" in text:
        message = "vLLM found no platform: vllm-ascend is missing, failed to load, or is not in VLLM_PLUGINS."
        return Problem("plugin-filtered", message, _DOCTOR)
    if found := re.search(
        r"(?:No module named|name '_build_info' from) '(vllm|torch_npu|vllm_ascend)[.']", text
    ):
        if re.search(r"_build_info|vllm_ascend_C", text):
            message = "vllm-ascend was not built here: its source is on the path, but was never installed."
            return Problem("not-built", message, f"{machine.pip} install -e .  # in its checkout, with CANN")
        if found[0].endswith("'"):
            return Problem("not-installed", f"{found[1]} is not installed in the Python that ran.", _DOCTOR)
    if re.search("ResolutionImpossible|conflicting dependencies", text):
        return _conflict(text, machine, matrix)
    if re.search(r"ascend_compat\.errors\.|ascend-compat doctor", text):
        return Problem("refused", "ascend_compat stopped this on purpose; its message says why.", _DOCTOR)
    return None


def _conflict(text: str, machine: Machine, matrix: Matrix) -> Problem | None:
    if "Cannot install" in text and "vllm" not in text:
        return None
    asked = re.search(r"vllm[-_]ascend(?:==| )(\d[\w.]*\w)", text)
    if asked and (row := matrix.plugins.get(asked[1])) and row.vllm:
        choice = install_pair(row.version, row.vllm, machine.pip)
    else:
        choice = choices(machine.vllm, machine.plugin, matrix, machine.pip)[0]
    message = (
        "vLLM and vllm-ascend pin different versions of torch, so one `pip install` cannot take both. "
        "Install vLLM for no device, then the plugin. Only torch against torch-npu against CANN matters."
    )
    return Problem("pins-conflict", message, "\n".join(choice.commands))
