"""What the plugin's `vllm_version_is` answers, by itself and with shims on."""

from __future__ import annotations

from dataclasses import dataclass, field

from ascend_compat.declare.actions import Gate
from ascend_compat.resolve.identify import parse
from ascend_compat.sources import Source
from ascend_compat.support.assessment import Assessment


@dataclass
class Gates:
    """Keyed by the plugin's module, with None for all the others."""

    believes: dict[str | None, str | None]  # the release for which the gate is true, if any
    set_by: dict[str | None, str] = field(default_factory=dict)
    asked: set[tuple[str, str]] = field(default_factory=set)

    def __call__(self, module: str, release: str) -> bool | None:
        self.asked.add((module, release))
        believed, wanted = parse(self.believes.get(module, self.believes[None])), parse(release)
        return None if wanted is None else believed is not None and parse(believed.public) == wanted

    def differ_from(self, other: Gates) -> bool:
        """Whether any question asked so far would have had another answer."""
        return any(self(*question) != other(*question) for question in list(self.asked))

    def shim_for(self, module: str) -> str | None:
        # A module's gate also decides which other modules it imports.
        return self.set_by.get(module) or self.set_by.get(None) or next(iter(self.set_by.values()), None)


def without_shims(vllm: Source) -> Gates:
    return Gates({None: vllm.version})


def with_shims(pair: Assessment, vllm: Source) -> Gates:
    gates = Gates({None: pair.believes or vllm.version})
    for entry in pair.shims:
        for action in entry.shim.actions:
            if isinstance(action, Gate):
                gates.believes[action.within] = action.believes
                gates.set_by[action.within] = entry.id
    return gates
