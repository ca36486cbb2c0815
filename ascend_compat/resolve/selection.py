"""Which shims a pair needs: those whose change vLLM has, and to which the plugin has not adapted."""

from __future__ import annotations

from packaging.version import Version

from ascend_compat.declare.shim import Shim, Span
from ascend_compat.resolve import evidence, pins, probe
from ascend_compat.resolve.identify import Install, parse
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.matrix import Matrix


def is_native(vllm: Install, plugin: Install) -> bool:
    """A release's branch keeps the pin that main had, and drops the code for it."""
    if vllm.release and (vllm.release == plugin.written_for or plugin.release or plugin.fork_of):
        return vllm.release == plugin.written_for
    return evidence.same_commit(vllm.commit, plugin.pin)


class Selection:
    def __init__(self, vllm: Install, plugin: Install, matrix: Matrix) -> None:
        self.vllm, self.plugin = vllm, plugin
        released = plugin.release or plugin.fork_of
        # A commit of main lies among the releases for its vLLM, and after those for an earlier one.
        self._like = released or _last_release(plugin.written_for, matrix)
        self._after = None if released else _last_release(plugin.written_for, matrix, before=True)
        self._at_pin = {} if released else pins.changes_in(plugin.pin)
        # The plugin's CI ran this very pair. Only of a release is more known: what it lacks on its own vLLM.
        self._tested = is_native(vllm, plugin) and not (released and vllm.release)

    def may_need(self, span: Span) -> bool:
        """From the ranges alone. Unless vLLM's code is a release's, only a shim's probes can tell."""
        if self._like is None or (self.vllm.exact and not span.has_vllm(self.vllm.release or "")):
            return False
        return span.has_plugin(self._like) or bool(
            self._at_pin and span.has_plugin_between(self._after, self._like)
        )

    def plugin_needs(self, entry: Entry) -> bool:
        shim = entry.shim
        if shim.vllm_probes and (self._tested or self._at_pin.get(entry.id)):
            return False
        if entry.id not in self._at_pin and not shim.span.has_plugin(self._like or ""):
            return False
        return self.plugin.exact or probe.hold(shim.when, "vllm_ascend", self.plugin.path)

    def vllm_has(self, shim: Shim) -> bool:
        if not self.vllm.exact and shim.vllm_probes:
            return probe.hold(shim.when, "vllm", self.vllm.path)
        if self.vllm.release:
            return shim.span.has_vllm(self.vllm.release)
        # With nothing to probe and no release to go by, only a shim that fits every vLLM is safe.
        return shim.until is None and shim.span.has_vllm("0.10.0")


def _last_release(written_for: str | None, matrix: Matrix, before: bool = False) -> str | None:
    """The plugin's last release for this vLLM or an earlier one; with `before`, for an earlier one."""
    target = parse(written_for and series(written_for, matrix))
    if not target:
        return None
    own = {name: Version(series(each.vllm, matrix)) for name, each in matrix.plugins.items() if each.vllm}
    earlier = [name for name, vllm in own.items() if (vllm < target if before else vllm <= target)]
    return max(earlier, key=Version, default=None)


def series(release: str, matrix: Matrix) -> str:
    return (matrix.vllm[release].patch_of if release in matrix.vllm else None) or release
