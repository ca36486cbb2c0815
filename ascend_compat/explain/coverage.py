"""Which shim prevents an error. It is read from the declarations, so the index knows nothing of shims."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ascend_compat.declare.actions import Action, Gate, Wrap
from ascend_compat.declare.mentions import is_listed, named_parameters, rest_of_path
from ascend_compat.declare.target import Target
from ascend_compat.explain.traits import Trait
from ascend_compat.logs.symptoms import Symptom
from ascend_compat.resolve.loading import Entry

Cover = tuple[Entry, Action | None]


def covering(shims: Iterable[Entry], trait: Trait, symptom: Symptom) -> Iterator[Cover]:
    """Each shim that deals with the trait, and its action that does, if there is one."""
    symbols = {trait.symbol, *(row.symbol for row in trait.forms)}
    shims = [entry for entry in shims if not entry.shim.unsupported]
    for entry in shims:
        yield from ((entry, action) for action in entry.shim.actions if _deals_with(action, trait, symptom))
    members = (trait.parameter, *symptom.names)
    yield from ((entry, None) for entry in shims if is_listed(entry.shim, symbols, members))


def gating(shims: Iterable[Entry], modules: Sequence[str]) -> Iterator[Cover]:
    """The shims that choose a branch for the module that failed."""
    for entry in shims:
        for action in entry.shim.actions:
            if isinstance(action, Gate) and action.within in (None, *modules[-1:]):
                yield entry, action


def _deals_with(action: Action, trait: Trait, symptom: Symptom) -> bool:
    if trait.kind == "module":
        # Without the source line, only the missing parent package is known.
        is_below = action.target.startswith(f"{trait.module}.") and not symptom.names
        return rest_of_path(action, action.target if is_below else trait.module) is not None
    if trait.kind == "name":
        return Target.parse(action.target).dotted == trait.symbol
    holder, _, member = action.path.rpartition(".")
    leaf = trait.name.rpartition(".")[2]
    if "." not in trait.name:
        same = action.path == trait.name or action.path == symptom.owner
    else:
        owners = {row.name for row in trait.classes} | {row.name.rpartition(".")[0] for row in trait.forms}
        if holder in owners and isinstance(action, Wrap) and trait.kind == "member":
            return leaf in named_parameters(action)
        same = holder in owners and member == leaf
    named = trait.kind not in ("keyword", "required") or trait.parameter in named_parameters(action)
    return same and (named or not named_parameters(action))
