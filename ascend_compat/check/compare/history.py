"""The commit and pull request behind a change, from a git checkout of vLLM."""

from __future__ import annotations

import bisect
import re
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ascend_compat.check.finding import Finding
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import Block, descend
from ascend_compat.check.syntax.reduce import reduce_file
from ascend_compat.declare.target import Target
from ascend_compat.sources import Source, git


class _Commit(NamedTuple):
    hash: str
    subject: str


class History:
    """Finds the commit by bisecting the file's history on what the finding is about."""

    def __init__(self, old: Source, new: Source) -> None:
        checkout = new.git or old.git
        self.directory = checkout and checkout.directory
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

    def _log(self, module: str) -> list[_Commit]:
        """Each commit that touched the module, oldest first."""
        span = f"{self.start}..{self.end}"
        log = self._git("log", "--first-parent", "--reverse", "--format=%H %s", span, "--", *_paths(module))
        return [_Commit(*line.split(" ", 1)) for line in (log or "").splitlines()]

    def subjects(self, module: str) -> list[str]:
        """Return a line for each commit between the two versions that touched the module."""
        changes = self._changes(module) if self.start and self.end else ()
        return [f"{each.hash[:10]} {each.subject}" for each in changes]

    def _read(self, commit: str, module: str) -> Block | None:
        for path in _paths(module):
            if (text := self._git("show", f"{commit}:{path}")) is not None:
                try:
                    return reduce_file(text.removeprefix("\ufeff")).body
                except (SyntaxError, ValueError):
                    return ()
        return None

    def explain(self, finding: Finding) -> Finding:
        if not (self.start and self.end):
            return finding
        module = Target.parse(finding.target).module
        changes = self._changes(module)

        def state(commit: str) -> object:
            return _state(self._summary(commit, module), finding)

        if not changes or (before := state(self.start)) == state(changes[-1].hash):
            return finding
        commit, subject = changes[
            bisect.bisect_left(changes, True, key=lambda change: state(change.hash) != before)
        ]
        numbers = re.findall(r"(?:\(|pull request )#(\d+)", subject)
        return replace(
            finding, commit=commit, upstream_pr=int(numbers[-1]) if numbers else finding.upstream_pr
        )


def _paths(module: str) -> tuple[str, str]:
    stem = module.replace(".", "/")
    return f"{stem}.py", f"{stem}/__init__.py"


def _state(body: Block | None, finding: Finding) -> object:
    """As much of one version of the module as the finding depends on."""
    if body is None or finding.kind == "module-missing":
        return body is None
    node: nodes.Node | None = nodes.File(body, frozenset())
    for name in Target.parse(finding.target).parts:
        node = _definition(node.body, name) if isinstance(node, (nodes.File, nodes.ClassDef)) else None
    member = finding.member
    if isinstance(node, nodes.Def):
        return _function_state(node, finding)
    if isinstance(node, (nodes.File, nodes.ClassDef)) and member:
        defined = _definition(node.body, member)
        decorators = len(defined.decorators) if isinstance(defined, nodes.Def) else None
        if isinstance(node, nodes.File):
            return nodes.File, type(defined), decorators, nodes.Constant(member) in descend(node.body)
        stored = any(member in each.stores for each in node.body if isinstance(each, nodes.Def))
        return nodes.ClassDef, type(defined), decorators, stored
    return (node.annotation, type(node.value)) if isinstance(node, nodes.Assign) else type(node)


def _function_state(node: nodes.Def, finding: Finding) -> object:
    if finding.kind == "return-shape":
        returned = [each.value for each in descend([node]) if isinstance(each, nodes.Return)]
        return node.returns, [len(value.items) for value in returned if isinstance(value, nodes.Display)]
    required = {
        place: each.default is None for place, each in enumerate(node.params) if each.name == finding.member
    }
    return required if finding.by_position in ("dropped", "moved") else list(required.values())


def _definition(body: Block, name: str) -> nodes.Statement | None:
    for node in body:
        match node:
            case nodes.Def() | nodes.ClassDef() if node.name == name:
                return node
            case nodes.Assign() if nodes.Name(name) in node.targets:
                return node
            case nodes.ImportFrom() if any(alias.bound_as == name for alias in node.names):
                return node
            case nodes.If() if found := _definition(node.body + node.other, name):
                return found
            case nodes.Try() if found := _definition(node.body, name):
                return found
    return None
