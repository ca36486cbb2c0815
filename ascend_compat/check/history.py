"""The commit and pull request behind a change, from a git checkout of vLLM."""

from __future__ import annotations

import bisect
import re
from dataclasses import replace
from functools import cache, partial

from ascend_compat.check.finding import Finding
from ascend_compat.check.summary import Def, Node, descend, summarise
from ascend_compat.check.tree import Store
from ascend_compat.sources import Source, git


class History:
    """Finds the commit by bisecting the file's history on what the finding is about."""

    def __init__(self, old: Source, new: Source, store: Store) -> None:
        checkout = new.git or old.git
        self.directory = checkout and checkout.directory
        self.store = store
        self.start, self.end = self._commit(old), self._commit(new)
        self._summary = cache(self._read)
        self._changes = cache(self._log)

    def _git(self, *args: str) -> str | None:
        done = git.run(self.directory, *args) if self.directory else None
        return done.stdout if done and not done.returncode else None

    def _commit(self, source: Source) -> str | None:
        """The source's commit in the checkout. A release is known there by its tag."""
        ref = source.git.commit if source.git else f"refs/tags/v{source.version}"
        found = self._git("rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}")
        return found.strip() if found else None

    def _log(self, module: str) -> list[list[str]]:
        """Hash and subject of each commit that touched the module, oldest first."""
        span = f"{self.start}..{self.end}"
        log = self._git("log", "--first-parent", "--reverse", "--format=%H %s", span, "--", *_paths(module))
        return [line.split(" ", 1) for line in (log or "").splitlines()]

    def _read(self, commit: str, module: str) -> Node | None:
        for path in _paths(module):
            if (text := self._git("show", f"{commit}:{path}")) is not None:
                source = text.encode()
                try:
                    return tuple(self.store.get("summary", source, partial(summarise, source))[0])
                except (SyntaxError, ValueError):
                    return ()
        return None

    def explain(self, finding: Finding) -> Finding:
        if not (self.start and self.end):
            return finding
        module = finding.target.partition(":")[0]
        changes = self._changes(module)

        def state(commit: str) -> object:
            return _state(self._summary(commit, module), finding)

        if not changes or (before := state(self.start)) == state(changes[-1][0]):
            return finding
        commit, subject = changes[
            bisect.bisect_left(changes, True, key=lambda change: state(change[0]) != before)
        ]
        numbers = re.findall(r"(?:\(|pull request )#(\d+)", subject)
        return replace(
            finding, commit=commit, upstream_pr=int(numbers[-1]) if numbers else finding.upstream_pr
        )


def _paths(module: str) -> tuple[str, str]:
    stem = module.replace(".", "/")
    return f"{stem}.py", f"{stem}/__init__.py"


def _state(body: Node | None, finding: Finding) -> object:
    """As much of one version of the module as the finding depends on."""
    if body is None or finding.kind == "module-missing":
        return body is None
    node: Node = ("module", "", (), (), (), body)
    for name in filter(None, finding.target.partition(":")[2].split(".")):
        found = _definition(node[5], name) if node[0] in ("module", "class") else None
        if found is None:
            return None
        node = found
    member = finding.member
    if node[0] == "def":
        function = Def(*node)
        if finding.kind == "return-shape":
            return function.returns, [
                len(n[1][2]) for n in descend(node) if n[0] == "return" and n[1][0] == "seq"
            ]
        places = [(i, p[3] is None) for i, p in enumerate(function.params) if p[0] == member]
        return "def", places if finding.message.count("lands on") else [required for _, required in places]
    if node[0] in ("module", "class") and member:
        defined = _definition(node[5], member)
        stored = any(member in each[7] for each in node[5] if each[0] == "def" and node[0] == "class")
        listed = node[0] == "module" and ("const", member) in descend(node[5])
        return node[0], defined and (defined[0], defined[0] == "def" and len(defined[4])), stored, listed
    return node[0], node[0] == "assign" and (node[3], node[2] and node[2][0])


def _definition(body: Node, name: str) -> Node | None:
    for node in body:
        tag = node[0]
        if (
            (tag in ("def", "class") and node[1] == name)
            or (tag == "assign" and ("name", name) in node[1])
            or (tag == "from" and any(alias == name for _, alias, _ in node[3]))
        ):
            return tuple(node)
        if tag in ("if", "try") and (
            found := _definition(node[2] + node[3] if tag == "if" else node[1], name)
        ):
            return found
    return None
