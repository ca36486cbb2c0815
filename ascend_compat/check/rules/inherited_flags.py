"""A class of vLLM's has begun to promise something by a flag, and the plugin's subclass builds itself."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Class
from ascend_compat.check.syntax import nodes


def find(upgrade: Upgrade) -> Iterator[Finding]:
    for cls in upgrade.new.concrete:
        init = cls.resolve_method("__init__")
        if not (old := upgrade.old_class(cls)) or not old.resolved or not init or not init.module.in_plugin:
            continue
        runs = upgrade.new.liveness.constructors(cls, init)
        for base in cls.upstream:
            skipped = runs is not None and "__init__" in base.names and base.method("__init__") not in runs
            for flag in base.names if skipped else ():
                if cls.owner_of(flag) is base and _is_on(cls, flag) and not _is_on(old, flag):
                    yield upgrade.finding(
                        "behaviour",
                        upgrade.new.place_of(cls),
                        base.target,
                        flag,
                        f"`{short(cls)}` now inherits `{flag} = True`, and skips the constructor behind it.",
                        replacement=cls.target,
                        fatal=False,
                    )


def _is_on(cls: Class, flag: str) -> bool:
    bindings = next((each.names[flag] for each in cls.mro if flag in each.names), [])
    return [binding.assigned for binding in bindings] == [nodes.TRUE]
