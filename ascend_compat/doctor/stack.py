"""Whether Python, torch, CANN, numpy and transformers fit. vLLM's torch pins are for CUDA, and ignored."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ascend_compat.doctor.commands import install, pythons, torch_pins, version_in
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.problem import Problem
from ascend_compat.doctor.recipes import install_pair
from ascend_compat.doctor.record import series
from ascend_compat.resolve import cann
from ascend_compat.verify.stack import torchvision_for


@dataclass(frozen=True)
class InstalledStack:
    python: str | None
    torch: str | None
    torch_npu: str | None
    cann: str | None


def find_stack(installed: Installed) -> InstalledStack:
    versions = {name: each.version for name, each in installed.distributions.items() if "torch" in name}
    return InstalledStack(
        installed.host.python, versions.get("torch"), versions.get("torch-npu"), installed.host.cann
    )


def problems(installed: Installed) -> Iterator[Problem]:
    if installed.is_stand_in:  # it needs none of this
        return
    if npu := installed.version("torch-npu"):
        yield from _python(installed)
        yield from _torch(npu, installed)
        yield from _cann(installed)
    for name in ("numpy", "transformers"):
        yield from _dependency(name, installed)


def _python(installed: Installed) -> Iterator[Problem]:
    plugin, host = installed.plugin, installed.host
    if plugin and host.python and host.python not in pythons(plugin, plugin.vllm):
        message = f"vllm-ascend {plugin.version} needs Python {plugin.python}, not {host.python}."
        yield Problem("python-mismatch", message, install_pair(plugin.version, plugin.vllm, host).script)


def torch_fix(installed: Installed) -> str | None:
    """Puts torch and what is built on it in step with the plugin, or else with the installed torch-npu."""
    npu, requires = installed.version("torch-npu"), installed.plugin_requires
    if "torch-npu" not in requires and not npu:
        return None
    pins = torch_pins({"torch-npu": f"=={npu}", **requires})
    wanted = [name for name in pins if name != "torchaudio" or name in installed.distributions]
    return install(installed.host.pip, [name + pins[name] for name in wanted], installed.plugin)


def _torch(npu: Version, installed: Installed) -> Iterator[Problem]:
    """Only releases are compared: the plugin's own images have other builds than its pins name."""
    torch, vision = installed.version("torch"), installed.version("torchvision")
    rule, causes = installed.plugin_requires.get("torch-npu"), []
    wanted = version_in(rule) if rule else npu
    if wanted.release != npu.release:
        causes.append(f"This vllm-ascend is built for torch-npu {wanted}, but torch-npu is {npu}.")
    elif not torch or torch.release != npu.release:
        causes.append(
            f"torch-npu {npu} is built for torch {npu.base_version}, but torch is {torch or 'missing'}."
        )
    if vision and series(str(vision)) != series(torchvision_for(wanted)):
        causes.append(f"torchvision {vision} is not built for torch {wanted.base_version}.")
    if causes:
        yield Problem("torch-mismatch", " ".join(causes), torch_fix(installed) or "")


def wanted_of(name: str, installed: Installed) -> SpecifierSet:
    """What both sides ask of a package. Where they contradict each other, the plugin's word holds."""
    ours, theirs = (
        SpecifierSet(each.get(name, ""), prereleases=True)
        for each in (installed.plugin_requires, installed.vllm_requires)
    )
    both = ours & theirs
    named = [rule.version.removesuffix(".*") for rule in both]
    return tight(both if any(both.contains(each) for each in [*named, "0", "999"]) else ours)


def tight(rules: SpecifierSet) -> SpecifierSet:
    """The same, without the rules that the others imply."""
    if exact := [rule for rule in rules if rule.operator == "==" and "*" not in rule.version]:
        return SpecifierSet(str(exact[0]), prereleases=True)
    ordered = sorted(rules, key=lambda rule: (Version(rule.version.removesuffix(".*")), rule.operator))
    lower, upper = ([rule for rule in ordered if rule.operator[0] == sign] for sign in "><")
    bounds = SpecifierSet(",".join(map(str, [*lower[-1:], *upper[:1]])))
    rest = [rule for rule in ordered if rule.operator[0] not in "<>"]
    kept = [rule for rule in rest if rule.operator != "!=" or rule.version.removesuffix(".*") in bounds]
    return SpecifierSet(",".join(map(str, [*bounds, *kept])), prereleases=True)


def _dependency(name: str, installed: Installed) -> Iterator[Problem]:
    version, wanted = installed.version(name), wanted_of(name, installed)
    theirs = SpecifierSet(installed.vllm_requires.get(name, ""), prereleases=True)
    contradicts = any(rule.version not in theirs for rule in wanted if rule.operator in ("==", "<="))
    # Someone who has followed vLLM against the plugin's pin did so for a model, and may be right.
    if version and version not in wanted and not (version in theirs and contradicts):
        who = (
            "vLLM"
            if version in SpecifierSet(installed.plugin_requires.get(name, ""), True)
            else "vllm-ascend"
        )
        fix = install(installed.host.pip, [f"{name}{wanted}"], installed.plugin)
        yield Problem(f"{name}-mismatch", f"{name} is {version}, but this {who} needs {name}{wanted}.", fix)


def cann_fix(installed: Installed) -> str:
    wanted = f"{installed.plugin.cann} " if installed.plugin else ""
    return f"# install CANN {wanted}and NNAL from {cann.DOWNLOAD}, then\n{cann.source()}"


def _same_cann(version: str, wanted: str) -> bool:
    """Its candidates are months apart, and a plugin for the final release needs what they lack."""
    return series(version) == series(wanted) and ("RC" not in version.upper() or "RC" in wanted)


def _cann(installed: Installed) -> Iterator[Problem]:
    plugin, version = installed.plugin, installed.host.cann
    if not cann.loadable():
        found = cann.scripts()
        cause = "its" if found else "it is missing, or its"
        yield Problem(
            "cann-missing",
            f"torch-npu needs CANN, and {cause} set_env.sh was not sourced: libhccl.so will not be found.",
            cann.source(found) if found else cann_fix(installed),
        )
    elif plugin and version and not _same_cann(version, plugin.cann):
        message = f"vllm-ascend {plugin.version} is built for CANN {plugin.cann}, not {version}."
        yield Problem("cann-mismatch", message, cann_fix(installed))
