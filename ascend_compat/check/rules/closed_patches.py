"""A version gate now leaves out a patch, although the code that it corrected has not changed."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.compare.upgrade import Upgrade
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Class, Function
from ascend_compat.check.rules.patches import original_of
from ascend_compat.check.syntax import nodes
from ascend_compat.check.usage.uses import Patch
from ascend_compat.declare.target import Target


def find(upgrade: Upgrade) -> Iterator[Finding]:
    for patch in upgrade.old.uses(Patch).values() if upgrade.old else ():
        was = original_of(patch)
        ours = isinstance(patch.value, (Function, Class)) and patch.value.module.in_plugin
        if not ours or patch.owner.module.in_plugin or upgrade.new.patches.get(patch.name):
            continue
        if sum(type(use) is Patch and use.name == patch.name for use in patch.place.unit.uses) > 1:
            continue  # it is put back, so it served one call and corrected nothing
        now = upgrade.new.program.find(patch.target)
        if isinstance(was, Function) and isinstance(now, Function) and _words(was) == _words(now):
            message = (
                f"`{Target.parse(patch.target).dotted}` is unchanged, but the plugin no longer patches it."
            )
            yield upgrade.finding("patch-target", patch.place, patch.target, None, message, fatal=False)


def _words(function: Function) -> list[object]:
    """Its code without its lines' numbers."""
    return [
        node if type(node) in (nodes.Name, nodes.Constant) else (type(node), getattr(node, "name", None))
        for node in function.all_nodes
    ]
