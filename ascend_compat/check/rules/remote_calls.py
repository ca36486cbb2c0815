"""vLLM calls a new method by name, over RPC, on a class of the plugin's that lacks it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ascend_compat.check.compare.callers import call_sites
from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Function, functions_in
from ascend_compat.check.infer.program import Program
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.search import Search

_BY_NAME = re.compile(rb"""rpc\w*\(\s*["'](\w+)["']""")
_SEARCHED = 12
_ENOUGH = 5  # a class that answers this many of the names is the one that they are sent to


def find(upgrade: Upgrade) -> Iterator[Finding]:
    if upgrade.old is None:
        return  # plugins leave out the methods of features that they do not offer
    old, new = upgrade.old.program, upgrade.new.program
    known, sent = _names_sent(old.search), _names_sent(new.search)
    for cls in upgrade.new.configured:
        if not cls.upstream or not cls.resolved or sum(name in cls.names for name in known) < _ENOUGH:
            continue
        for name, module in sent.items():
            if name in known or cls.owner_of(name) or not new.subclass_defines(cls.nearest_upstream, name):
                continue
            if caller := _old_feature_sending(name, module, old, new):
                yield upgrade.finding(
                    "behaviour",
                    upgrade.new.place_of(cls),
                    cls.nearest_upstream.target,
                    name,
                    f"vLLM calls `{name}` by name, for `{short(caller)}`, and `{short(cls)}` lacks it.",
                    replacement=cls.target,
                )


def _names_sent(search: Search) -> dict[str, str]:
    modules = sorted({module for word in search.words_with("rpc") for module in search.mentioning(word)})
    return {
        name.decode(): module for module in modules for name in _BY_NAME.findall(search.tree.text(module))
    }


def _old_feature_sending(name: str, module: str, old: Program, new: Program) -> Function | None:
    """A function that the old vLLM had too and that leads to the call. A new feature is not a break."""
    home = new.module(module)
    naming = functions_in(home, [name]) if home else ()
    pending = [each for each in naming if any(nodes.Constant(name) in call.args for call in each.calls)]
    for function in pending:
        if old.find(function.target):
            return function
        files = new.search.matching(function.name, r"\.", r"\(")
        if len(pending) < _SEARCHED and len(files) < _SEARCHED:  # a common name leads anywhere
            sites = (site for file in files for site in call_sites(new, file, function.name))
            pending += [site.function for site in sites if site.function not in pending]
    return None
