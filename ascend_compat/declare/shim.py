"""One upstream change, and what to do about it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ascend_compat.declare.actions import Action
from ascend_compat.declare.fields import is_list_of, release_number, require, require_release
from ascend_compat.declare.probes import Probe
from ascend_compat.declare.subjects import Subject


class Span(NamedTuple):
    """The releases that a shim is for."""

    since: str
    until: str | None
    plugins_from: str | None
    adapted_in: str | None

    def has_vllm(self, release: str) -> bool:
        return _between(self.since, release, self.until)

    def has_plugin(self, release: str) -> bool:
        return _between(self.plugins_from, release, self.adapted_in)

    def has_plugin_between(self, after: str | None, last: str) -> bool:
        """Whether it may be for a commit of the plugin's main between these releases."""
        return _between(self.plugins_from, last, None) and (
            after is None or _between(None, after, self.adapted_in)
        )


@dataclass(eq=False, kw_only=True)
class Shim:
    """Applies to vLLM from `since` up to `until`, with plugins from `plugins_from` up to `adapted_in`.

    Both upper ends are excluded. On code that is not a known release, the probes in `when` decide.
    """

    since: str
    until: str | None = None
    plugins_from: str | None = None
    adapted_in: str | None = None
    upstream_pr: int | None = None
    when: Sequence[Probe] = ()
    actions: Sequence[Action] = ()
    covers: Sequence[str] = ()  # symbols of findings it deals with, beyond its actions' targets
    broken: Sequence[str | Subject] = ()  # what still does not work with it: feature ids and subjects
    unsupported: str | None = None  # instead of actions: why this change stops every launch

    def __post_init__(self) -> None:
        require(self.since, self, "since", "the first vLLM release with the change")
        for low, high in (("since", "until"), ("plugins_from", "adapted_in")):
            require_release(self, low)
            require_release(self, high)
            start, end = getattr(self, low), getattr(self, high)
            if start and end:
                require(release_number(start) < release_number(end), self, high, f"a release after {start}")
        require(
            self.upstream_pr is None or isinstance(self.upstream_pr, int), self, "upstream_pr", "a number"
        )
        require(is_list_of(self.when, Probe), self, "when", "a list of Has and Lacks")
        require(is_list_of(self.actions, Action), self, "actions", "a list of actions")
        require(is_list_of(self.covers, str), self, "covers", "a list of symbols")
        require(is_list_of(self.broken, (str, Subject)), self, "broken", "a list of feature ids and subjects")
        fits = not self.actions if self.unsupported else self.actions or self.broken
        require(fits, self, "actions", "actions, `broken` or `unsupported`")

    @property
    def vllm_probes(self) -> list[Probe]:
        """A shim for a break in vLLM has some."""
        return [probe for probe in self.when if probe.package == "vllm"]

    @property
    def span(self) -> Span:
        return Span(self.since, self.until, self.plugins_from, self.adapted_in)


def _between(start: str | None, release: str, end: str | None) -> bool:
    version = release_number(release)
    return (start is None or release_number(start) <= version) and (
        end is None or version < release_number(end)
    )
