"""Which shim, if any, deals with a finding."""

from __future__ import annotations

from collections.abc import Sequence

from ascend_compat.check.compare.binding import binds
from ascend_compat.check.compare.moves import Moves
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Class
from ascend_compat.declare.actions import (
    Action,
    Adapt,
    KeywordOnly,
    Moved,
    Omit,
    Refuse,
    Renamed,
    Supply,
    Wrap,
)
from ascend_compat.declare.mentions import is_listed, named_parameters, rest_of_path
from ascend_compat.declare.target import Target
from ascend_compat.resolve.loading import Entry


def declared_homes(shims: Sequence[Entry]) -> dict[str, tuple[str, ...]]:
    """The new homes that shims give to modules and names. A name that a shim makes itself has none."""
    homes: dict[str, tuple[str, ...]] = {}
    for action in (action for entry in shims for action in entry.shim.actions):
        if isinstance(action, Moved):
            homes[action.target] = homes.get(action.target, ()) + action.homes
        elif isinstance(action, (Supply, Refuse)) and "." not in action.path:
            homes.setdefault(action.target, ())
    return homes


class Coverage:
    def __init__(self, shims: Sequence[Entry], moves: Moves) -> None:
        self.shims = [entry for entry in shims if not entry.shim.unsupported]
        actions = [(entry.id, action) for entry in self.shims for action in entry.shim.actions]
        omitted = {action.module: shim for shim, action in actions if isinstance(action, Omit)}
        self.actions = [(shim, each) for shim, each in actions if omitted.get(each.trigger, shim) == shim]
        self.moves = moves
        self.program = moves.new

    def shim_for(self, finding: Finding) -> str | None:
        for shim, action in self.actions:
            if isinstance(action, Omit) and Target.parse(finding.site).module == action.module:
                return shim
        if finding.kind == "module-missing" and (found := self._module(finding)):
            return found
        for shim, action in self.actions if finding.kind != "module-missing" else ():
            if self._deals_with(action, finding):
                return shim
        for shim, action in self.actions:
            if isinstance(action, Refuse) and self._never_runs(action, finding):
                return shim
        in_the_plugin = f"{Target.parse(finding.site).dotted}.{finding.member}"
        for entry in self.shims:
            if is_listed(entry.shim, [finding.symbol], [finding.member]) or is_listed(
                entry.shim, [in_the_plugin]
            ):
                return entry.id
            if not finding.fatal and any(_inside(finding, place) for place in entry.shim.covers):
                return entry.id
        return None

    def _never_runs(self, refusal: Refuse, finding: Finding) -> bool:
        """Refusing a constructor refuses its class's methods too. A class's body runs all the same."""
        refused = refusal.target if refusal.only_if else refusal.target.removesuffix(".__init__")
        return _inside(finding, refused) and not isinstance(self.program.find(finding.site), Class)

    def _module(self, finding: Finding) -> str | None:
        """A shim must make the module exist, and every name that the plugin takes from it."""
        module = finding.target
        maker = next((shim for shim, action in self.actions if self._makes(action, module)), None)
        listed = {Target.parse(name).dotted for entry in self.shims for name in entry.shim.covers}
        names = [move.name for move in finding.moves if f"{module}.{move.name}" not in listed]
        served = all(any(self._serves(action, module, name) for _, action in self.actions) for name in names)
        return maker if served else None

    def _makes(self, action: Action, module: str) -> bool:
        if not isinstance(action, Moved) or (rest := rest_of_path(action, module)) is None:
            return False
        existing = [self._exists(home + rest) for home in action.homes]
        return any(existing) if rest else all(existing)

    def _exists(self, target: str) -> bool:
        name, member = Target.parse(target)
        if self.program.tree_of(name) is None:
            return True  # in a package that is not analysed
        module = self.program.module(name)
        if module and (not member or module.has(member.partition(".")[0]) is not False):
            return True
        if target in self.moves.declared and not self.moves.declared[target]:
            return True
        return self.moves.by_shim(target) is not None

    def _serves(self, action: Action, module: str, name: str) -> bool:
        """Whether the action gives the module that name."""
        if isinstance(action, Moved) and not action.path:
            rest = rest_of_path(action, module)
            homes = [] if rest is None else [home + rest for home in action.homes]
            return any(self._exists(f"{home}:{name}") for home in homes) or self._makes(
                action, f"{module}.{name}"
            )
        if not isinstance(action, (Moved, Supply, Refuse)) or action.path != name:
            return False
        here = self.program.module(module)
        if action.module != module and not (here and action.module in here.stars):
            return False
        return not isinstance(action, Moved) or self._exists(action.homes[0])

    def _deals_with(self, action: Action, finding: Finding) -> bool:
        module, path = Target.parse(finding.target)
        kind, member = finding.kind, finding.member
        if kind == "name-missing" or (kind == "attribute-missing" and not path):
            return self._serves(action, module, path or str(member))
        if kind == "patch-target" and not member:  # only a forwarded write reaches vLLM
            if isinstance(action, Renamed):
                return self._is(action, finding.target)
            return isinstance(action, Moved) and self._serves(action, module, path)
        if kind in ("call-signature", "override-signature", "patch-target", "return-shape"):
            if isinstance(action, KeywordOnly):
                return not finding.new_signature and self._is(action, finding.target)
            if not self._reaches(action, finding):
                return False
            if kind == "return-shape":
                changers = [getattr(action, name, None) for name in ("result", "after", "around")]
                return isinstance(action, Refuse) or any(changers)
            return isinstance(action, Refuse) or (member in named_parameters(action) and self._binds(finding))
        if action.target == finding.lacking:
            return True
        if kind == "registered-twice":
            return self._is(action, finding.target) and member in named_parameters(action)
        if kind == "behaviour" and isinstance(action, Adapt):  # a parameter's type has changed
            return member in action.convert and any(
                self._is(action, each) for each in (finding.target, finding.site)
            )
        if kind == "behaviour" and isinstance(action, Wrap) and self._is(action, finding.site):
            return member in named_parameters(action)  # it takes the step that the plugin's copy leaves out
        classes = [
            self.program.find(each)
            for each in (finding.target, finding.replacement or "", _holder(finding.site))
        ]
        holder = self.program.find(_holder(action.target))
        if not any(isinstance(cls, Class) and holder in cls.mro for cls in classes) or not member:
            return False
        if isinstance(action, Wrap):
            builds = action.path.endswith((".__init__", ".__post_init__"))
            return (
                builds
                and kind in ("init-attribute", "attribute-missing")
                and member in named_parameters(action)
            )
        if kind == "behaviour" and finding.replacement and finding.old_signature:  # it is never called
            return isinstance(action, Renamed) and action.to == member
        return isinstance(action, (Supply, Renamed, Refuse)) and action.path.endswith(f".{member}")

    def _binds(self, finding: Finding) -> bool:
        actions = [action for _, action in self.actions if self._reaches(action, finding)]
        return not finding.crossing or binds(finding.crossing, str(finding.member), actions)

    def _reaches(self, action: Action, finding: Finding) -> bool:
        """Whether it changes the function that is called. A patch takes the place of what was there."""
        if finding.kind != "patch-target":
            return self._is(action, finding.replacement or finding.target)
        patch = Target.parse(finding.site)
        afterwards = f"{patch.module}.".startswith(f"{action.once_imported}.")
        if self._is(action, finding.target) and action.target != finding.replacement:
            return afterwards
        # The plugin's own name for it must change before the patch takes it. Copies in modules are followed.
        early = bool(patch.path) or action.trigger != patch.module
        in_place = isinstance(self.program.find(str(finding.replacement)), Class) or "." in action.path
        followed = afterwards and "." not in Target.parse(finding.target).path
        return self._is(action, str(finding.replacement)) and (early or in_place or followed)

    def _is(self, action: Action, target: str) -> bool:
        """Whether the action's target is this one, perhaps under another name."""
        first, second = (each.removesuffix(".__init__") for each in (action.target, target))
        if first == second:
            return True
        one, other = self.program.find(first), self.program.find(second)
        if isinstance(one, Class) and one.constructor and isinstance(other, Class) and other.constructor:
            return one.constructor.definition is other.constructor.definition or (
                one.module.in_plugin and other in one.mro
            )
        return one is not None and one is other


def _inside(finding: Finding, place: str) -> bool:
    """Whether it lies in that package, module, class or function of the plugin's."""
    return f"{Target.parse(finding.site).dotted}.".startswith(f"{Target.parse(place).dotted}.")


def _holder(target: str) -> str:
    module, path = Target.parse(target)
    return f"{module}:{path.rpartition('.')[0]}"
