"""vLLM has added a method under a name that the plugin already used for a helper of its own."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.compare.receivers import for_method
from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Function
from ascend_compat.check.rules.overrides import overridden, own_methods
from ascend_compat.check.rules.unreached_overrides import plugin_calls


def find(upgrade: Upgrade) -> Iterator[Finding]:
    for cls in upgrade.new.concrete:
        if not upgrade.old or not (old := upgrade.old_class(cls)) or not old.resolved:
            continue
        for name, code in own_methods(cls).items():
            added = overridden(cls, name)
            if not added or name.startswith("__") or any(base.defines(name) for base in old.upstream):
                continue
            # One that the plugin never called, or that is declared like vLLM's, was written for it.
            helper = plugin_calls(upgrade.old, old, name) and _declared(code) != _declared(added)
            if helper and for_method(upgrade.new, cls, added, code, name).is_called(upgrade.new):
                yield upgrade.finding(
                    "behaviour",
                    upgrade.new.place_of(code),
                    added.target,
                    None,
                    f"vLLM has added `{short(added)}`, and calls the plugin's own `{short(code)}` for it.",
                    fatal=False,
                )


def _declared(function: Function) -> tuple[list[str], str | None]:
    return list(function.method_signature.named), function.node.returns
