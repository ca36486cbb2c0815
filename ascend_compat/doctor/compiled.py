"""Whether Triton and the plugin's own operators are there, and built for this chip."""

from __future__ import annotations

import csv
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ascend_compat.declare.subjects import WHEEL_CHIP
from ascend_compat.doctor import chips
from ascend_compat.doctor.commands import install_checkout, restore_triton
from ascend_compat.doctor.installed import Installed, requirements
from ascend_compat.doctor.problem import Problem
from ascend_compat.doctor.recipes import install_pair
from ascend_compat.doctor.record import series
from ascend_compat.resolve.chips import of_build
from ascend_compat.resolve.distributions import Distribution
from ascend_compat.resolve.identify import Install


def problems(installed: Installed, plugin: Install | None, folders: Sequence[str]) -> Iterator[Problem]:
    if installed.is_stand_in:
        return
    yield from _triton(installed, folders)
    built_for, chip = plugin and of_build(plugin.path), installed.host.chip
    if plugin and built_for and chip != built_for:
        message = f"This vllm-ascend is built for the {built_for}, not for this machine's {chip}."
        yield Problem("chip-mismatch", message, rebuild(installed))
    elif plugin and installed.version("torch-npu") and (missing := _missing_operators(installed, plugin)):
        message = (
            f"vllm-ascend's compiled operators are missing: {plugin.path} has no {' and no '.join(missing)}. "
            "They are the plugin's own, and no CANN has them."
        )
        yield Problem("operators-missing", message, rebuild(installed))


def rebuild(installed: Installed) -> str:
    """Installs the same plugin anew, for the host's chip."""
    plugin, host = installed.plugin, replace(installed.host, plugin=None)
    checkout = (
        installed.distributions["vllm-ascend"].checkout if "vllm-ascend" in installed.distributions else None
    )
    if plugin and not checkout and (host.chip or WHEEL_CHIP) in plugin.chips:
        lines = install_pair(plugin.version, installed.vllm or plugin.vllm, host).commands
        removal = f"{host.pip} uninstall -y vllm-ascend"
        return "\n".join([removal] * (removal not in lines) + list(lines))
    soc = chips.soc_of(host.chip)
    build = (
        f"{f'SOC_VERSION={soc} ' if soc else ''}{install_checkout('vllm_ascend', checkout or '.', host.pip)}"
    )
    return build if checkout else f"{build}  # in a checkout of a release that has this chip"


def _missing_operators(installed: Installed, plugin: Install) -> list[str]:
    """A tree that was never built is another matter, and a 310P's build may have fewer."""
    own = installed.distributions.get("vllm-ascend")
    built = (plugin.path / "_build_info.py").exists() or (own and ".so," in own.read_text("RECORD"))
    parts = installed.plugin.compiled if installed.plugin and built else ()
    expected = parts[:1] if installed.host.chip == "310P" else parts
    return [part for part in expected if not any(plugin.path.glob(f"{part}*"))]


def triton_fix(installed: Installed, needed: bool = False) -> str:
    """The first plugins do not require triton-ascend, though some of their models have `needed` it."""
    rule, version = installed.plugin_requires.get("triton-ascend"), installed.version("triton-ascend")
    rule = rule or (f"=={version}" if version else "" if needed else None)
    return "\n".join(restore_triton(installed.plugin, rule, installed.host))


def _triton(installed: Installed, folders: Sequence[str]) -> Iterator[Problem]:
    ours, theirs = (installed.distributions.get(name) for name in ("triton-ascend", "triton"))
    places = [
        Path(folder, "triton")
        for folder in folders
        if "-packages" in folder or Path(folder, "torch").is_dir()
    ]
    found = [place for place in places if place.is_dir()]
    if found and not any((place / "__init__.py").exists() for place in found):
        message = (
            f"An uninstall left {found[0]} with no code in it. torch takes it for Triton, and then fails."
        )
        yield Problem(
            "triton-broken", message, f"rm -r {shlex.quote(str(found[0]))}\n{triton_fix(installed)}"
        )
    elif ours and _overwritten(ours, theirs):
        message = (
            "triton and triton-ascend write to the same folder, and triton-ascend's files are not all there."
        )
        yield Problem("triton-broken", message, triton_fix(installed))


def _overwritten(ours: Distribution, theirs: Distribution | None) -> bool:
    """Later releases of triton-ascend require triton, and are meant to be installed over it."""
    required = [each.specifier for each in requirements(ours) if each.name == "triton"]
    alike = theirs and series(theirs.version) == series(ours.version) and not ours.version.startswith("3.2.0")
    if theirs and not (any(theirs.version in each for each in required) if required else alike):
        return True
    rows = csv.reader(ours.read_text("RECORD").splitlines())
    sizes = {
        row[0]: row[-1] for row in rows if row and row[0] in ("triton/__init__.py", "triton/_C/libtriton.so")
    }
    files = {ours.path.parent / name: size for name, size in sizes.items()}
    return any(not file.exists() or str(file.stat().st_size) != size for file, size in files.items())
