"""vLLM calls a new method by name, over RPC, on a class of the plugin's that lacks it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ascend_compat.check.callers import call_sites
from ascend_compat.check.definitions import Function, functions_in
from ascend_compat.check.finding import Finding
from ascend_compat.check.tree import Tree
from ascend_compat.check.upgrade import Upgrade, short
from ascend_compat.check.world import World

_BY_NAME = re.compile(rb"""rpc\w*\(\s*["'](\w+)["']""")
_SEARCHED = 12
_ENOUGH = 5  # a class that answers this many of the names is the one that they are sent to


def find(upgrade: Upgrade) -> Iterator[Finding]:
    if upgrade.old is None:
        return  # plugins leave out the methods of features that they do not offer
    old, new = upgrade.old.world, upgrade.new.world
    known, sent = _names_sent(old.vllm), _names_sent(new.vllm)
    for cls in upgrade.new.configured:
        if not cls.upstream or not cls.resolved or sum(name in cls.names for name in known) < _ENOUGH:
            continue
        for name, module in sent.items():
            if name in known or cls.owner_of(name) or not new.subclass_defines(cls.upstream[0], name):
                continue
            if caller := _old_feature_sending(name, module, old, new):
                yield upgrade.finding(
                    "behaviour",
                    upgrade.new.place_of(cls),
                    cls.upstream[0].target,
                    name,
                    f"vLLM calls `{name}` by name, for `{short(caller)}`, and `{short(cls)}` lacks it.",
                    replacement=cls.target,
                )


def _names_sent(tree: Tree) -> dict[str, str]:
    modules = sorted({module for word in tree.words_with("rpc") for module in tree.mentioning(word)})
    return {name.decode(): module for module in modules for name in _BY_NAME.findall(tree.text(module))}


def _old_feature_sending(name: str, module: str, old: World, new: World) -> Function | None:
    """A function that the old vLLM had too and that leads to the call. A new feature is not a break."""
    home = new.module(module)
    pending = [f for f in functions_in(home) if any(("const", name) in n[2] for n in f.calls)] if home else []
    for function in pending:
        if old.find(function.target):
            return function
        files = new.vllm.matching(function.name, r"\.", r"\(")
        if len(pending) < _SEARCHED and len(files) < _SEARCHED:  # a common name leads anywhere
            sites = (site for file in files for site in call_sites(new, file, function.name))
            pending += [site.function for site in sites if site.function not in pending]
    return None
