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
        own = plugin.written_for or _last_supported(plugin.pin, matrix)
        self._like = released or _last_release(own, matrix)
        self._after = None if plugin.release else _last_release(own, matrix, before=True)
        self._at_pin = {} if plugin.release else pins.changes_in(plugin.pin)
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
        if shim.vllm_probes and self._tested:
            return False
        in_range, pinned = shim.span.has_plugin(self._like or ""), self._at_pin.get(entry.id)
        if self.plugin.fork_of:  # it may be a commit of main instead, which only a probe on it can tell
            needed = in_range or (pinned is False and len(shim.vllm_probes) < len(shim.when))
        else:
            needed = in_range if pinned is None else not pinned
        return needed and (self.plugin.exact or probe.hold(shim.when, "vllm_ascend", self.plugin.path))

    def vllm_has(self, shim: Shim) -> bool:
        if not self.vllm.exact and shim.vllm_probes:
            return probe.hold(shim.when, "vllm", self.vllm.path)
        if self.vllm.release:
            return shim.span.has_vllm(self.vllm.release)
        # With nothing to probe and no release to go by, only a shim that fits every vLLM is safe.
        return shim.until is None and shim.span.has_vllm("0.10.0")


def _last_supported(pin: str | None, matrix: Matrix) -> str | None:
    """The last vLLM release that the plugin supported, up to the time of this pin."""
    last = None
    for commit, releases in matrix.pins.items():
        last = max(releases, key=Version, default=last)
        if evidence.same_commit(pin, commit):
            break
    return last if pin else None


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
