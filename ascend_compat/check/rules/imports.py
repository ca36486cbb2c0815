"""An import that no longer resolves."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.finding import Finding
from ascend_compat.check.side import Side
from ascend_compat.check.upgrade import Upgrade
from ascend_compat.check.uses import Import


def find(upgrade: Upgrade) -> Iterator[Finding]:
    for use, before in upgrade.uses(Import):
        old = upgrade.old if before else None
        if _lacks_module(upgrade.new, use.module):
            if not (old and _lacks_module(old, use.module)):
                yield _module_missing(upgrade, use)
            continue
        for name, line in use.names:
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
                was_module = upgrade.old and f"{use.module}.{name}" in upgrade.old.world.vllm
                yield upgrade.finding(
                    "module-missing" if was_module else "name-missing",
                    use.place._replace(line=line),
                    f"{use.module}{'.' if was_module else ':'}{name}",
                    None,
                    f"`{name}` cannot be imported from `{use.module}`.",
                    now=move.to and move.to.replace(":", "."),
                    moves=() if was_module else (move,),
                )


def _lacks_module(side: Side, module: str) -> bool:
    world = side.world
    # Compiled extensions and files written by the build are absent from a source tree.
    built = module.rpartition(".")[2].startswith("_") and module.count(".") == 1
    return module not in world.vllm and module not in world.injected_modules and not built


def _lacks_name(side: Side, module: str, name: str) -> bool:
    source = side.world.module(module)
    if source is None:
        return _lacks_module(side, module)
    return source.has(name) is False


def _module_missing(upgrade: Upgrade, use: Import) -> Finding:
    moves = tuple(upgrade.moves.move(use.module, name) for name, _ in use.names)
    homes = sorted({move.to.partition(":")[0] for move in moves if move.to})
    taken = ", ".join(f"`{name}`" for name, _ in use.names)
    return upgrade.finding(
        "module-missing",
        use.place,
        use.module,
        None,
        f"The module `{use.module}` does not exist"
        + (f"; the plugin imports {taken} from it." if taken else "."),
        now=", ".join(homes) or (None if moves else upgrade.moves.relocate(use.module)),
        moves=moves,
    )
