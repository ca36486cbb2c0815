"""Recipes: the commands that move an install to a pair, those that move it back, and the same as an image."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from packaging.specifiers import SpecifierSet

from ascend_compat.declare.subjects import WHEEL_CHIP
from ascend_compat.doctor.commands import (
    GITHUB,
    Host,
    install,
    install_checkout,
    install_vllm,
    plugin_for,
    pythons,
    restore_triton,
    torch_pins,
    version_in,
)
from ascend_compat.doctor.record import Plugin, load_record, series
from ascend_compat.resolve import cann
from ascend_compat.resolve.identify import Install
from ascend_compat.resolve.matrix import Matrix
from ascend_compat.support.assessment import nearest_working

_PYTHONS = [f"3.{minor}" for minor in range(10, 14)]
_WITHOUT_RUST = (
    "# Without a Rust compiler, this leaves out the Rust frontend and the Rust tool parsers that the",
    "# plugin's official images have. vLLM then serves through its Python frontend.",
)


@dataclass(frozen=True)
class Choice:
    """A pair that works. `vllm` is a release or a commit."""

    plugin: str
    vllm: str
    commands: tuple[str, ...]
    undo: tuple[str, ...] = ()
    """Empty if there is no pair to go back to."""
    dockerfile: str | None = None
    """None if the plugin has no official image for the chip."""

    def __str__(self) -> str:
        return f"vllm-ascend {self.plugin} on vLLM {self.vllm}"

    @property
    def script(self) -> str:
        """The commands. The way back follows as comments, so that all of it can be pasted."""
        back = ["# To go back, run these in the same folder:", *(f"#   {line}" for line in self.undo)]
        return "\n".join([*self.commands, *(back if self.undo else ())])


def install_pair(plugin: str, vllm: str, host: Host) -> Choice:
    row, lines = load_record().plugins[plugin], list[str]()
    if host.python and host.python not in pythons(row, vllm):
        newest = [*pythons(row, vllm).filter(_PYTHONS)][-1]
        lines.append(f"python{newest} -m venv ascend && source ascend/bin/activate")
        host = Host(cann=host.cann, chip=host.chip, processor=host.processor)
    undo: tuple[str, ...] = ()
    if host.plugin and host.vllm and (host.plugin, host.vllm) != (plugin, vllm):
        # The name says where the move started, so a second run of the recipe does not replace the list.
        versions = f"before-{host.plugin}-on-{host.vllm}.txt"
        listing = f"{host.pip} list --format=freeze --exclude vllm --exclude vllm-ascend"
        lines.append(f"[ -e {versions} ] || {listing} > {versions}")
        undo = tuple(_undoing(row, vllm, host, versions))
    commands = (*_remarks(row, vllm, host), *lines, *_moving(row, vllm, host))
    return Choice(plugin, vllm, commands, undo, _dockerfile(row, vllm, host.chip))


def _moving(plugin: Plugin, vllm: str, host: Host) -> Iterator[str]:
    """vLLM comes first, so that the plugin's pins are those that hold."""
    if vllm != host.vllm:
        yield install_vllm(vllm, host.pip)
    only_vllm = plugin.version == host.plugin and vllm != host.vllm
    if only_vllm:
        yield install(host.pip, _pins_that_vllm_may_move(plugin, vllm), plugin)
    else:
        yield from _install_plugin(plugin, host)
    if _triton_is_touched(plugin, host):
        installed = host.packages.get("triton-ascend")
        rule = f"==={installed}" if installed and only_vllm else plugin.requires.get("triton-ascend")
        yield from restore_triton(plugin, rule, host)


def _pins_that_vllm_may_move(plugin: Plugin, vllm: str) -> list[str]:
    """pip leaves a package alone if it already fits, whichever build it is."""
    theirs = load_record().vllm.get(vllm)
    shared = {"transformers", "numpy", *(theirs.others if theirs else ())}
    rules = {**plugin.requires, **plugin.others}
    bounded = [
        name + rule for name, rule in rules.items() if name in shared and ("<" in rule or "==" in rule)
    ]
    return [f"torch=={version_in(torch_pins(plugin.requires)['torch']).base_version}", *bounded]


def _triton_is_touched(plugin: Plugin, host: Host) -> bool:
    """On x86, vLLM's xgrammar brings `triton` unless that is installed, and it overwrites triton-ascend."""
    installed = host.packages.get("triton-ascend")
    if not installed or host.chip == "310P":
        return True
    wanted = SpecifierSet(plugin.requires.get("triton-ascend", ""), prereleases=True)
    replaced = plugin.version != host.plugin and installed not in wanted
    return replaced or (host.processor == "x86_64" and "triton" not in host.packages)


def _install_plugin(plugin: Plugin, host: Host) -> Iterator[str]:
    torch = [name + rule for name, rule in torch_pins(plugin.requires).items() if name != "torchaudio"]
    if host.chip in (None, WHEEL_CHIP) or host.plugin == plugin.version or host.chip not in plugin.chips:
        if not plugin.wheel and host.plugin != plugin.version:
            yield from cann.source().splitlines()
        yield install(host.pip, [f"vllm-ascend=={plugin.version}", *torch], plugin)
        return
    yield from cann.source().splitlines()
    yield f"{host.pip} uninstall -y vllm-ascend"  # or pip keeps a build of the same version
    soc = plugin.chips[host.chip]["soc"]
    source = install(host.pip, [f"{GITHUB}/vllm-ascend@v{plugin.version}", *torch], plugin)
    yield f"SOC_VERSION={soc} {source}" if soc else source


def _undoing(plugin: Plugin, vllm: str, host: Host, versions: str) -> Iterator[str]:
    """Reinstall what was there, and then give every other package the version that it had."""
    old = load_record().plugins[str(host.plugin)]
    if vllm != host.vllm:
        checkout = host.checkouts.get("vllm")
        line = (
            install_checkout("vllm", checkout, host.pip)
            if checkout
            else install_vllm(str(host.vllm), host.pip)
        )
        yield f"{line} --no-deps"
    if plugin != old and (checkout := host.checkouts.get("vllm-ascend")):
        yield from (*cann.source().splitlines(), install_checkout("vllm_ascend", checkout, host.pip))
    elif plugin != old:
        yield from _install_plugin(old, replace(host, plugin=plugin.version))
    if plugin != old and _triton_is_touched(plugin, host):
        installed = host.packages.get("triton-ascend")
        yield from restore_triton(
            old, f"==={installed}" if installed else old.requires.get("triton-ascend"), host
        )
    yield install(host.pip, ["--no-deps", "-r", versions], old)


def _image(plugin: Plugin, chip: str | None) -> str | None:
    suffix = plugin.chips.get(chip or WHEEL_CHIP, {}).get("image")
    return None if suffix is None else f"quay.io/ascend/vllm-ascend:v{plugin.version}{suffix}"


def _dockerfile(plugin: Plugin, vllm: str, chip: str | None) -> str | None:
    if not (image := _image(plugin, chip)):
        return None
    lines = ["# Build this in a clone of ascend-compat. To go back, run the image below.", f"FROM {image}"]
    if vllm != plugin.vllm:
        triton = plugin.requires.get("triton-ascend", "").lstrip("=")
        # Each triton-ascend after 3.2.0 requires `triton`, so the image has both.
        packages = {"triton-ascend": triton, **({} if triton == "3.2.0" else {"triton": ""})}
        inside = Host("python3 -m pip", chip=chip, plugin=plugin.version, vllm=plugin.vllm, packages=packages)
        lines += [*_rust_remark(vllm), *(f"RUN {line}" for line in _moving(plugin, vllm, inside))]
    lines += ["COPY . /opt/ascend-compat", "RUN python3 -m pip install /opt/ascend-compat"]
    return "\n".join([*lines, "ENV ASCEND_COMPAT=1"])


def _rust_remark(vllm: str) -> tuple[str, ...]:
    row = load_record().vllm.get(vllm)
    return _WITHOUT_RUST if row and row.has_rust else ()


def _remarks(plugin: Plugin, vllm: str, host: Host) -> Iterator[str]:
    if host.cann and series(host.cann) != series(plugin.cann):
        yield (
            f"# It needs CANN {plugin.cann}, where this machine has {host.cann}, and may need another driver:"
        )
        yield f"# {cann.DOWNLOAD}"
    elif not host.cann and host.plugin != plugin.version:
        yield f"# It needs the NPU driver, and CANN {plugin.cann} with NNAL: {cann.DOWNLOAD}"
    if image := _image(plugin, host.chip):
        if vllm == plugin.vllm:
            yield f"# For the {host.chip or WHEEL_CHIP}. The other way is the image, which has CANN: {image}"
        else:
            yield f"# To do this on top of {image}, run doctor with --format dockerfile."
    if vllm != host.vllm:
        yield from _rust_remark(vllm)


def choices(vllm: Install | None, plugin: Install | None, matrix: Matrix, host: Host) -> list[Choice]:
    """The working pairs nearest to what is there."""
    record, found = load_record(), []
    own, release = record.plugin_of(plugin), record.vllm_of(vllm)
    if plugin and own and not plugin.fork_of:
        found = [install_pair(own.version, own.vllm, host)]
    elif plugin:  # no release can be installed in its place, so only vLLM changes
        pins = filter(None, (plugin.written_for, plugin.pin))
        found = [Choice(str(plugin), pin, (install_vllm(pin, host.pip),)) for pin in pins]
    others = [native] if (native := plugin_for(release)) else []
    if vllm and plugin and vllm.release and not native:
        others = [name for name, each in nearest_working(vllm, plugin, matrix) if each == release]
    mine = own.version if own else str(plugin)
    found += [
        install_pair(name, str(release), host) for name in others if name != mine and name in record.plugins
    ]
    return found or [install_pair(record.default_plugin.version, record.default_plugin.vllm, host)]
