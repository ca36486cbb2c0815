"""What pip and uv say when a pair does not install, and when it does."""

from __future__ import annotations

import re
import shlex
from dataclasses import replace

from packaging.utils import canonicalize_name

from ascend_compat.doctor.commands import plugin_for
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.problem import Problem
from ascend_compat.doctor.recipes import install_pair
from ascend_compat.doctor.record import CPU_TORCH, Plugin, load_record
from ascend_compat.doctor.stack import torch_fix
from ascend_compat.logs.errors import Error
from ascend_compat.resolve.identify import parse

_ABSENT = re.compile(
    r"(?:satisfies the requirement|distribution found for|there (?:is|are) no versions? of|[Bb]ecause only) "
    r"([\w.-]+)(?:\{[^}]*\})?((?:[<>=!~]=*[\w.+*]*\w,?)*)|([\w.-]+) was not found in the package registry"
)
_COMPLAINT = re.compile(r"([\w.-]+) \S+ requires ([\w.-]+)[^\n]*?, (?:but you have|which is not installed)")
#: vLLM's pins of these are for CUDA, or contradict the plugin's in the plugin's own images.
_OVERRULED = re.compile(r"torch.*|opencv.*|fastapi|numpy|transformers|triton|xformers|flashinfer.*|nvidia.*")
_UV = "No solution found"


def installer_problem(error: Error, installed: Installed) -> Problem | None:
    text = f"{error}\n{error.detail}"
    if "pip's dependency resolver does not" in text:
        return _complaints(text, installed)
    text = " ".join(re.sub("[|│]", " ", text).split())
    plugin = _plugin_meant(text, installed)
    if re.search("requires a different Python|current Python version", text):
        message = f"This Python does not fit: vllm-ascend {plugin.version} needs Python {plugin.python}."
        return Problem("python-mismatch", message, _recipe(plugin, installed, python="0"))
    if not (re.search(f"{_UV}|Cannot install|ResolutionImpossible", text) or _ABSENT.search(str(error))):
        return None
    absent = _ABSENT.search(text)
    name, rule = (canonicalize_name(absent[1] or absent[3]), absent[2] or "") if absent else ("", "")
    if "+cpu" in rule or (not absent and re.search(r"depends on torch ?\(?==[\d.]+\+cpu", text)):
        message = f"On x86, torch-npu needs torch's +cpu build, which only PyTorch's index has: {CPU_TORCH}."
        return Problem("index-missing", message, _with_indexes(plugin, text))
    if name in ("vllm", "vllm-ascend"):
        return _no_such_release(name, rule, plugin, installed)
    if re.search("npu|ascend", name):
        message = f"{name}{rule} is not on your index. Huawei publishes most such builds only on its own."
        return Problem("index-missing", message, _with_indexes(plugin, text))
    if not absent and re.search(r"vllm[-_]ascend", text) and re.search(r"vllm(?![-_]ascend)\b", text):
        message = (
            "vLLM and vllm-ascend pin different versions of torch and more, so one command cannot take both. "
            "Install vLLM for no device, then the plugin. Only torch against torch-npu against CANN matters."
        )
        return Problem("pins-conflict", message, _recipe(plugin, installed))
    if not absent and re.search(r"(vllm[-_]ascend|torch[-_]npu)\S* \S* ?depends on", text):
        message = (
            f"Something asks for other versions than vllm-ascend {plugin.version} pins. Install it alone."
        )
        return Problem("pins-conflict", message, _recipe(plugin, installed))
    return None


def _plugin_meant(text: str, installed: Installed) -> Plugin:
    """The one that is named, or else one with a pin that is named, or else the one for the installed vLLM."""
    plugins = load_record().plugins
    named = (parse(each) for each in re.findall(r"vllm[-_]ascend(?:==| )v?(\d[\w.]*\w)", text))
    own = installed.plugin.version if installed.plugin else plugin_for(installed.vllm)
    pins = {
        pin.replace("_", "-") for pin in re.findall(r"(?:torch[-_]npu|triton[-_]ascend)=+[\w.+]*\w", text)
    }
    pinning = [
        name for name, row in plugins.items() if pins and pins <= {a + b for a, b in row.requires.items()}
    ]
    likely = [*map(str, named), own if own in pinning else None, *reversed(pinning), own]
    return next((plugins[name] for name in likely if name in plugins), load_record().default_plugin)


def _recipe(plugin: Plugin, installed: Installed, python: str | None = None) -> str:
    host = installed.host
    return install_pair(plugin.version, plugin.vllm, replace(host, python=python or host.python)).script


def _with_indexes(plugin: Plugin, text: str) -> str:
    """Variables reach the pip that builds a source tree too. uv takes a name from one index unless told."""
    urls = shlex.quote(" ".join(plugin.indexes))
    uv = f"UV_EXTRA_INDEX_URL={urls} UV_INDEX_STRATEGY=unsafe-best-match"
    return (
        f"export {uv if _UV in text else f'PIP_EXTRA_INDEX_URL={urls}'}\n# then repeat the command "
        "that failed"
    )


def _no_such_release(name: str, rule: str, plugin: Plugin, installed: Installed) -> Problem:
    record, version = load_record(), parse(rule.lstrip("="))
    if str(version) in (record.vllm if name == "vllm" else record.plugins) or not version:
        python = record.vllm[str(version)].python if name == "vllm" and version else plugin.python
        message = (
            f"{name}{rule} is published, for Linux and Python {python}. Check yours, and your index "
            "or mirror."
        )
    else:
        alike = [
            row
            for each, row in record.plugins.items()
            if parse(row.vllm) == version or each.startswith(version.base_version)
        ]
        plugin = alike[-1] if alike else plugin
        message = (
            f"No {name} {version} is known. vllm-ascend {plugin.version} is, and needs vLLM {plugin.vllm}."
        )
    return Problem("no-such-release", message, _recipe(plugin, installed))


def _complaints(text: str, installed: Installed) -> Problem | None:
    complaints = [tuple(map(canonicalize_name, each)) for each in _COMPLAINT.findall(text)]
    real = [(who, what) for who, what in complaints if not (who == "vllm" and _OVERRULED.fullmatch(what))]
    if ours := [each for each in real if re.fullmatch(r"vllm-ascend|torch.*|triton-ascend", each[0])]:
        broken = ", ".join(f"{who}'s {what}" for who, what in ours)
        only_torch = all(what.startswith("torch") for _, what in ours)
        fix = (only_torch and torch_fix(installed)) or _recipe(_plugin_meant(text, installed), installed)
        return Problem("pins-broken", f"The install went through, but replaced {broken}. Put that back.", fix)
    if len(real) == len(complaints):
        return None
    rest = f" Of the complaints of {', '.join(dict(real))}, nothing is known." if real else ""
    message = (
        "The install went through, and vLLM's complaints are harmless: the plugin's pins must win "
        "over vLLM's."
    )
    return Problem("pins-differ", message + rest, "")
