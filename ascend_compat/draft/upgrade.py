"""The plugin, the vLLM that it works on and the vLLM that it moves to."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from packaging.version import Version

from ascend_compat.draft.rewrite import Package, Rewrite
from ascend_compat.errors import CompatError
from ascend_compat.resolve.identify import Install, identify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources import Source, obtain
from ascend_compat.sources.locate import NATIVE, obtain_old


class Trees(NamedTuple):
    plugin: Package
    old: Package
    new: Package

    @property
    def rewrite(self) -> Rewrite:
        return Rewrite(self.old, self.new)


@dataclass(frozen=True)
class Upgrade:
    plugin: Source
    old: Source
    new: Source
    plugin_install: Install
    new_install: Install
    base: str
    """The last release of vLLM that is known to lack the changes."""
    specs: tuple[str, str]
    """How a test names the plugin and the new vLLM."""

    @property
    def release(self) -> str | None:
        """The release that the new vLLM is, if it is one."""
        return self.new_install.release if self.new_install.exact else None

    @cached_property
    def trees(self) -> Trees:
        return Trees(*(Package(each.package_dir) for each in (self.plugin, self.old, self.new)))


def upgrade_of(plugin_spec: str | None, old_spec: str | None, new_spec: str | None) -> Upgrade:
    """Without `old_spec`, the upgrade starts from the vLLM that the plugin was written for."""
    matrix = load_matrix()
    plugin, new = obtain(plugin_spec, "vllm_ascend"), obtain(new_spec, "vllm")
    if plugin.package_dir.name != "vllm_ascend":
        raise CompatError(f"shims are for vllm-ascend, and {plugin.label} is another package. Use `check`.")
    mine, theirs = identify(plugin.package_dir, matrix), identify(new.package_dir, matrix)
    old = obtain_old(old_spec or NATIVE, plugin, new)
    base = identify(old.package_dir, matrix).release or mine.written_for or min(matrix.vllm, key=Version)
    release = theirs.release if theirs.exact else None
    if release and Version(release) < Version(base):
        raise CompatError(f"--new ({new.label}) is older than --old ({old.label}). Swap them.")
    specs = (mine.exact and mine.release) or _lasting(plugin), release or _lasting(new)
    return Upgrade(plugin, old, new, mine, theirs, base, specs)


def _lasting(source: Source) -> str:
    """Return a SRC that names the same code from any folder, and after a branch has moved."""
    if source.git and not source.package_dir.is_relative_to(source.git.directory):
        return f"{source.git.directory}@{source.git.commit}"
    return str(source.package_dir)
