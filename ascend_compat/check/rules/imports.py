"""An import that no longer resolves."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.compare.upgrade import Upgrade
from ascend_compat.check.conventions import is_built
from ascend_compat.check.finding import Finding
from ascend_compat.check.usage.usage import Usage
from ascend_compat.check.usage.uses import Import
from ascend_compat.declare.target import Target


def find(upgrade: Upgrade) -> Iterator[Finding]:
    for use, before in upgrade.uses(Import):
        old = upgrade.old if before else None
        if _lacks_module(upgrade.new, use.module):
            if not (old and _lacks_module(old, use.module)):
                yield _module_missing(upgrade, use)
            continue
        for alias in use.names:
            name = alias.name
            lacks, lacked = (
                _lacks_name(upgrade.new, use.module, name),
                old and _lacks_name(old, use.module, name),
            )
            # A patch may supply a name of the plugin's own, but is no stand-in for one that vLLM had.
            injected = not old and any(
                patch.owner.target == use.module for patch in upgrade.new.patches.get(name, ())
            )
            if lacks and not lacked and not injected:
                move = upgrade.moves.move(use.module, name)
                was_module = upgrade.old and f"{use.module}.{name}" in upgrade.old.program.vllm
                yield upgrade.finding(
                    "module-missing" if was_module else "name-missing",
                    use.place_of(alias),
                    f"{use.module}{'.' if was_module else ':'}{name}",
                    None,
                    f"`{name}` cannot be imported from `{use.module}`.",
                    now=move.to and Target.parse(move.to).dotted,
                    moves=() if was_module else (move,),
                )


def _lacks_module(usage: Usage, module: str) -> bool:
    program = usage.program
    return module not in program.vllm and module not in program.injected_modules and not is_built(module)


def _lacks_name(usage: Usage, module: str, name: str) -> bool:
    source = usage.program.module(module)
    if source is None:
        return _lacks_module(usage, module)
    return source.has(name) is False


def _module_missing(upgrade: Upgrade, use: Import) -> Finding:
    moves = tuple(upgrade.moves.move(use.module, alias.name) for alias in use.names)
    homes = sorted({Target.parse(move.to).module for move in moves if move.to})
    taken = ", ".join(f"`{alias.name}`" for alias in use.names)
    return upgrade.finding(
        "module-missing",
        use.place_of(),
        use.module,
        None,
        f"The module `{use.module}` does not exist"
        + (f"; the plugin imports {taken} from it." if taken else "."),
        now=", ".join(homes) or (None if moves else upgrade.moves.relocate(use.module)),
        moves=moves,
    )
