"""vLLM calls a new method by name, over RPC, on a class of the plugin's that lacks it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ascend_compat.check.definitions import Class
from ascend_compat.check.finding import Finding
from ascend_compat.check.tree import Tree
from ascend_compat.check.upgrade import Upgrade, short

_BY_NAME = re.compile(rb"""rpc\w*\(\s*["'](\w+)["']""")
_ENOUGH = 5  # a class that answers this many of the names is the one that they are sent to


def find(upgrade: Upgrade) -> Iterator[Finding]:
    if upgrade.old is None:
        return  # plugins leave out the methods of features that they do not offer
    known, sent = _names_sent(upgrade.old.world.vllm), _names_sent(upgrade.new.world.vllm)
    for cls in upgrade.new.concrete:
        answered = [name for name in known if (owner := cls.owner_of(name)) and owner.module.in_plugin]
        if (
            len(answered) < _ENOUGH
            or not cls.closed
            and not cls.resolved
            or cls not in upgrade.new.handed_over
        ):
            continue
        for name, file in sent.items():
            if name not in known and not cls.owner_of(name) and _a_sibling_has(cls, name):
                yield upgrade.finding(
                    "behaviour",
                    upgrade.new.place_of(cls),
                    cls.upstream[0].target,
                    name,
                    f"vLLM calls `{name}` by name ({file}), and `{short(cls)}` lacks it.",
                    replacement=cls.target,
                )


def _names_sent(tree: Tree) -> dict[str, str]:
    texts = ((file, tree.text(module)) for module, file in tree.files.items())
    return {name.decode(): file for file, text in texts if b"rpc" in text for name in _BY_NAME.findall(text)}


def _a_sibling_has(cls: Class, name: str) -> bool:
    return any(name in sibling.names for sibling in cls.module.world.subclasses(cls.upstream[0]))
