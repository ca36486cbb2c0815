"""Errors that come of what is under the pair: Python, torch, Triton, numpy, transformers and the like."""

from __future__ import annotations

import re
from collections.abc import Callable

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from ascend_compat.doctor.commands import install, plugin_for, torch_pins
from ascend_compat.doctor.compiled import triton_fix
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.problem import Problem
from ascend_compat.doctor.recipes import install_pair
from ascend_compat.doctor.record import load_record
from ascend_compat.doctor.stack import tight, torch_fix, wanted_of
from ascend_compat.explain.builds import BUILDS, Rule
from ascend_compat.logs.errors import Error
from ascend_compat.resolve.identify import parse

DOCTOR = "ascend-compat doctor  # on that machine, in the same folder and environment"


def _lacks(package: str) -> str:
    """Python's ways to say that a package has no such name."""
    within = rf"'{package}(?:\.[\w.]+)?'"
    return rf"module {within} has no attribute|import name '\w+' from {within}|No module named '{package}\."


def _python(error: Error, installed: Installed) -> Problem:
    message = "This code needs Python 3.10 or later, whatever the release's metadata says."
    return Problem(
        "python-mismatch",
        message,
        "python3.11 -m venv ascend && source ascend/bin/activate\n# then install the pair there",
    )


def _torch(cause: str) -> Callable[[Error, Installed], Problem]:
    def rule(error: Error, installed: Installed) -> Problem:
        order = " torch, torch-npu and torchvision must be the versions that the plugin names."
        return Problem("torch-mismatch", cause + order, torch_fix(installed) or DOCTOR)

    return rule


def _old_torch(error: Error, installed: Installed) -> Problem | None:
    """vLLM is written for a later torch than the plugin allows, and the plugin patches what it knows of."""
    if error.files and not any("/vllm/" in file for file in error.files):
        return None
    ours, theirs = installed.plugin_requires, installed.vllm_requires.get("torch", "").lstrip("=")
    if "torch-npu" not in ours or not theirs:
        return _torch("This torch is too old or too new for the code.")(error, installed)
    own = torch_pins(ours)["torch"].lstrip("=")
    message = f"vLLM {installed.vllm} is written for torch {theirs}, and the plugin needs torch {own}."
    if "infer_schema" in str(error):
        message += (
            " The plugin patches that, so a framework must import vllm_ascend.patch before vLLM's layers."
        )
    rows = [row for row in load_record().plugins.values() if plugin_for(row.vllm) == row.version]
    later = (row for row in rows if Version(torch_pins(row.requires)["torch"].lstrip("=")) >= Version(theirs))
    if not (row := next(later, None)) or Version(own).release >= Version(theirs).release:
        return Problem("torch-mismatch", message, torch_fix(installed) or DOCTOR)
    fix = install_pair(row.version, row.vllm, installed.host).script
    return Problem("torch-mismatch", f"{message} A later pair has that torch.", fix)


def _numpy(error: Error, installed: Installed) -> Problem:
    wanted = wanted_of("numpy", installed)
    if bound := re.search(r"Numba needs NumPy (\d+)\.(\d+) or less", str(error)):
        wanted &= f"<{bound[1]}.{int(bound[2]) + 1}"
    elif "2.0" in wanted and not re.search(r"numpy\._core|numpy\.exceptions", str(error)):
        wanted &= "<2"
    message = (
        f"Something here, often one of CANN's own modules, is made for another numpy. It needs numpy{wanted}."
    )
    return Problem(
        "numpy-mismatch", message, install(installed.host.pip, [f"numpy{wanted}"], installed.plugin)
    )


def _transformers(error: Error, installed: Installed) -> Problem:
    wanted, version = wanted_of("transformers", installed), installed.version("transformers")
    taken = re.search(r"'([\w-]+)' is already used", str(error))
    if first := taken and load_record().first_transformers(taken[1]):
        wanted &= f"<{first}"
    elif version and version.major > 4 and wanted.contains("4.99"):  # written before 5 came out
        wanted &= "<5"
    wanted = tight(wanted)
    if not wanted or (version and version in wanted):
        message = (
            "The code is written for another transformers. If it is the model's own, its card says which."
        )
        return Problem("transformers-mismatch", message, DOCTOR)
    fix = install(installed.host.pip, [f"transformers{wanted}"], installed.plugin)
    return Problem(
        "transformers-mismatch", f"This transformers does not fit. The pair needs transformers{wanted}.", fix
    )


def _triton(error: Error, installed: Installed) -> Problem | None:
    if "subscriptable" in error.message and not re.search(r"\]\(", error.code):
        return None  # or else it is a kernel's launch, and vLLM has put a plain function in Triton's place
    message = (
        "Triton is missing, or is not triton-ascend's: triton writes to the same folder, and either "
        "spoils the other."
    )
    return Problem("triton-broken", message, triton_fix(installed, needed=True))


def _setuptools(error: Error, installed: Installed) -> Problem:
    message = "torch-npu's graph mode imports pkg_resources, which later setuptools lacks."
    return Problem(
        "setuptools-mismatch", message, install(installed.host.pip, ["setuptools<81"], installed.plugin)
    )


def _any_requirement(error: Error, installed: Installed) -> Problem | None:
    """The package that the message names, or else the one that raised."""
    found = re.search(r"(?:module|from|named) '(?!vllm)(\w+)", str(error))
    found = found or re.search(r"-packages/(?!vllm|torch)(\w+)/", "".join(error.files[-1:]))
    name = canonicalize_name(found[1] if found else "")
    wanted, version = wanted_of(name, installed), installed.version(name)
    if name.startswith("torch"):  # vLLM's pins of those do not count
        return None
    if not version or version in wanted:
        return _raised_later(name, installed)
    fix = install(installed.host.pip, [f"{name}{wanted}"], installed.plugin)
    return Problem("dependency-mismatch", f"{name} is {version}, but this pair needs {name}{wanted}.", fix)


def _raised_later(name: str, installed: Installed) -> Problem | None:
    """A plugin release that raises a package's lower bound has usually met a fault in the older ones."""
    pinned = (rule.version for rule in wanted_of(name, installed) if rule.operator == "==")
    version = installed.version(name) or parse(next(pinned, None))
    if not (version and installed.plugin):
        return None
    for row in load_record().plugins.values():
        bounds = [rule for rule in SpecifierSet(row.others.get(name, "")) if rule.operator == ">="]
        if Version(row.version) > Version(installed.plugin.version) and bounds and version not in bounds[0]:
            message = (
                f"The error comes from {name} {version}, which is older than later plugins allow: "
                f"from {row.version} on, vllm-ascend requires {name}{bounds[0]}."
            )
            fix = install(installed.host.pip, [f"{name}=={bounds[0].version}"], installed.plugin)
            return Problem("dependency-mismatch", message, fix)
    return None


#: The first whose pattern is in the error, and that has an answer.
_RULES: dict[str, Rule] = {
    r"for \|: '(type|\w*GenericAlias|ABCMeta|\w*Meta)'|argument '(slots|kw_only)'"
    r"|zip\(\) takes no keyword": _python,
    r"torchvision::\w+ does not exist|torchvision\S*\.so: undefined|initialized module 'torchvision'": _torch(
        "This torchvision was built for another torch."
    ),
    r"Two accelerators cannot be used|lib(cudnn|cublas\w*|nccl|torch_cuda)\.so\S*: cannot open": _torch(
        "This torch is a CUDA build, such as vLLM's own wheel brings."
    ),
    r"(torch_npu|op_plugin)\S*\.so: undefined symbol: _ZN": _torch(
        "This torch-npu was built for another torch."
    ),
    r"vllm_ascend\S*\.so: undefined symbol": _torch("The plugin's operators were built for another torch."),
    rf"{_lacks('torch_npu')}|'_OpNamespace' '(npu|atb)'|\bnpu(::|_)\w+\(\) (got an unexpected"
    r"|expected at most|is missing)": _torch(
        "This torch-npu does not match the plugin, which calls what it lacks."
    ),
    rf"infer_schema\(func\)|{_lacks('torch')}": _old_torch,
    rf"NumPy [12]\.|numpy\.dtype size changed|_ARRAY_API|numpy\.\w*core\b|{_lacks('numpy')}": _numpy,
    r"already used by a Transformers config|Tokenizer\w*'? (object )?has no attribute"
    rf"|{_lacks('transformers')}": _transformers,
    rf"{_lacks('triton')}|No module named 'triton'|active drivers"
    r"|'function' object is not subscriptable": _triton,
    r"No module named 'pkg_resources'": _setuptools,
    r"^(Import|ModuleNotFound|Attribute|Type)Error": _any_requirement,
}


def dependency_problem(error: Error, installed: Installed) -> Problem | None:
    rules = (rule for pattern, rule in {**BUILDS, **_RULES}.items() if re.search(pattern, str(error)))
    answers = (rule(error, installed) for rule in rules)
    return next(filter(None, answers), None)
