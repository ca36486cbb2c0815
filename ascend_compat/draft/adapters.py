"""The actions for calls that no longer bind."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ascend_compat.check import Finding
from ascend_compat.check.syntax.nodes import Kind
from ascend_compat.declare.target import Target
from ascend_compat.draft import arguments
from ascend_compat.draft.alignment import negation
from ascend_compat.draft.arguments import Passed, called_name, in_place_of, off_value
from ascend_compat.draft.code import Call, Function, Name, call, todo
from ascend_compat.draft.expressions import (
    as_function,
    last_name,
    may_hold_the_same,
    path_from,
    with_name,
    without_locals,
)
from ascend_compat.draft.rewrite import Found, agreed
from ascend_compat.draft.upgrade import Trees


def adapters(findings: Sequence[Finding], trees: Trees) -> Iterator[Call]:
    groups: dict[tuple[str, str | None], list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[place_of(finding)].append(finding)
    carried: set[tuple[str, str]] = set()
    # vLLM's calls come first: an argument that is carried past an override is then not missing behind it.
    for (target, patch), group in sorted(groups.items(), key=lambda item: not item[1][0].replacement):
        yield from _Adapter(target, patch, group, trees).actions(carried)


def place_of(finding: Finding) -> tuple[str, str | None]:
    """Return the function to adapt, and the patch module to wait for.

    A function that its own module patches in reaches vLLM before any shim. An action that waits for that
    module reaches the copies in other modules too, but a class's copy must be named.
    """
    target, site = finding.replacement or finding.target, Target.parse(finding.site)
    if Target.parse(target).dotted.rpartition(".")[2].lstrip("_")[:1].isupper():  # a class
        return f"{target}.__init__", None
    home, path = Target.parse(target)
    if home == site.module and "." not in path and not site.path:
        return finding.target if "." in Target.parse(finding.target).path else target, site.module
    return target, None


class _Adapter:
    """Decides what becomes of each argument. Either vLLM calls the plugin, or the plugin calls vLLM."""

    def __init__(self, target: str, patch: str | None, findings: Sequence[Finding], trees: Trees) -> None:
        self._target, self._patch, self._findings, self._trees = target, patch, findings, trees
        first = findings[0]
        assert first.crossing
        self._meant, self._actual = first.crossing.meant, first.crossing.actual
        self._original, self._override = first.crossing.original, first.replacement
        #: From the vLLM that the caller was written for, to the one that the callee was written for.
        self._rewrite = trees.rewrite.reversed if first.replacement else trees.rewrite
        self._sent = list(
            dict.fromkeys(name for each in findings if each.crossing for name in each.crossing.sent)
        )
        #: The plugin's function around each finding. None for a finding outside any function.
        self._sites = [trees.plugin.function(each.site) for each in findings]
        self._fields: dict[str, dict[str, Any]] = defaultdict(dict)  # of the `Adapt`
        self._filled: dict[str, Function] = {}
        self._passed_on: list[Call] = []

    def actions(self, carried: set[tuple[str, str]]) -> list[Call]:
        """A later action wraps an earlier one, so a call meets them from the last to the first.

        `carried` has vLLM's functions and their arguments that are passed on to them, and is added to.
        """
        if self._is_a_kernel():
            return [todo(f"Which actions let the kernel {called_name(self._target)} take its launch?")]
        named = self._actual.named
        surplus = [] if self._actual.takes(Kind.VAR_KEYWORD) else [n for n in self._sent if n not in named]
        absent = [name for name in self._actual.required if name not in self._sent]
        for name in surplus:
            self._find_a_taker(name)
        carried.update((self._original, str(each.args[0])) for each in self._passed_on)
        for name in absent:
            if name not in self._fields["rename"].values() and (self._original, name) not in carried:
                self._find_a_value(name)
        order, in_any_call = self._order()
        fields: dict[str, object] = {name: each for name, each in self._fields.items() if each}
        if in_any_call:
            fields = {"order": order, **fields}
        found, waits = [], {"once_imported": self._patch}
        if self._filled:
            found.append(call("filled", self._target, self._filled, **waits))
        if fields:
            found.append(call("Adapt", self._target, **fields, **waits))
        found += self._passed_on
        if order and not in_any_call:
            caller = "vllm" if self._override else "vllm_ascend"
            found.append(call("by_name", self._target, order, caller=caller, **waits))
        is_carried = any((self._original, name) in carried for name in absent)
        return found if found or is_carried else [todo("Which actions let this call bind?")]

    def _is_a_kernel(self) -> bool:
        code = self._trees.new.function(self._original)
        return bool(code and any(last_name(each) == "jit" for each in code.node.decorator_list))

    def _find_a_taker(self, name: str) -> None:
        """For an argument that the callee has no parameter for."""
        theirs = in_place_of(name, self._original, self._rewrite)
        vacant = [each for each in self._actual.named if each not in self._sent and self._is_like(name, each)]
        if theirs and ast.unparse(theirs.value) in vacant:
            self._fields["rename"][name] = ast.unparse(theirs.value)
        elif theirs and ast.unparse(negation(theirs.value)) in vacant:
            self._fields["rename"][name] = ast.unparse(negation(theirs.value))
            self._fields["convert"][name] = Name("negated")
        elif twin := next((each for each in vacant if self._is_renamed(name, each)), None):
            self._fields["rename"][name] = twin
        elif self._override and self._calls_the_original():
            off = off_value(self._meant.named.get(name))
            places = {"by": self._target, "to": self._original, "once_imported": self._patch}
            keywords = call("passed_on", name, **places).keywords + ((("off", off.value),) if off else ())
            self._passed_on.append(Call("*passed_on", (name,), keywords))
        elif self._changes_nothing(name):
            self._fields["drop"][name] = Name("anything")
        elif guess := next((f.now for f in self._findings if f.member == name and f.now in vacant), None):
            self._fields["rename"][name] = todo("Same meaning? A renamed flag may be inverted.", guess)
        elif off := self._off_value(name, theirs):
            self._fields["drop"][name] = off.value
        else:
            self._fields["drop"][name] = todo("Which value means that the feature is off?")

    def _is_like(self, name: str, other: str) -> bool:
        """A parameter that stands in another's place, but is of another class, does not take its values."""
        one, two = self._meant.named.get(name), self._actual.named[other]
        return not one or may_hold_the_same(one.annotation, two.annotation)

    def _is_renamed(self, name: str, other: str) -> bool:
        """Without a rewrite to go by, a flag is never taken for renamed: its new name may be the opposite."""
        ours = in_place_of(other, self._original, self._rewrite.reversed)
        if ours and ast.unparse(ours.value) == name:
            return True
        one, two = self._meant.named.get(name), self._actual.named[other]
        in_one_place = (name, other) in zip(self._meant.positional, self._actual.positional, strict=False)
        if in_one_place and all(name != each.member != other for each in self._findings):
            return True  # it has always been passed by position
        if not one or "bool" in (one.annotation or "") or one.default in ("True", "False"):
            return False
        share_a_word = not set(name.split("_")).isdisjoint(other.split("_"))
        return (
            in_one_place and share_a_word and (one.annotation, one.default) == (two.annotation, two.default)
        )

    def _calls_the_original(self) -> bool:
        """Return whether the plugin's function calls the one that it replaces, as far as its name shows."""
        module, path = Target.parse(str(self._override))
        code = self._trees.plugin.function(f"{module}:{path}") or self._trees.plugin.function(self._target)
        name = Target.parse(self._original).parts[-1]
        if (
            not code
            or isinstance(code.node, ast.AsyncFunctionDef)
            or not self._trees.new.function(self._original)
        ):
            return False
        callees = [ast.unparse(node.func) for node in code.nodes() if isinstance(node, ast.Call)]
        through_a_base = (f"super().{name}", Target.parse(self._original).path) if code.owner else ()
        return any(each in through_a_base or re.fullmatch(rf"\w*orig\w*{name}", each) for each in callees)

    def _changes_nothing(self, name: str) -> bool:
        """Either vLLM ignores the argument, or it has deleted the very value that the plugin passes."""
        if arguments.is_ignored(name, self._original, self._rewrite.source):
            return True
        if self._override or self._meant.returns != self._actual.returns:
            return False
        theirs = arguments.passed_in(self._trees.old, self._original, name, self._meant)
        names = {last_name(each.value) for each in theirs} - {""}
        ours = self._values(name)
        return bool(ours) and all(last_name(each.value) in names for each in ours)

    def _values(self, name: str) -> list[Passed]:
        """Return what the caller really passes."""
        if self._override:
            return arguments.passed_in(self._trees.new, self._original, name, self._meant)
        callees = {called_name(self._original), Target.parse(self._original).parts[-1]}
        return [
            passed
            for code in filter(None, self._sites)
            for callee in sorted(callees)
            for passed in arguments.passed_by(code, callee, name, self._meant)
        ]

    def _off_value(self, name: str, theirs: Found | None) -> ast.Constant | None:
        """Any other value is refused, so this one is safe. It is of no use if no call can pass it."""
        values = self._values(name)
        if theirs and isinstance(theirs.value, ast.Constant):
            off: ast.Constant | None = theirs.value
        elif name in self._meant.named:
            off = off_value(self._meant.named[name])
        else:  # only a later commit of vLLM has it, and the plugin's wrapper shows its default
            defaults = [each.caller.default_of(ast.unparse(each.value)) for each in values]
            if not defaults:  # it is passed in a dict
                defaults = [site.default_of(name) for site in self._sites if site]
            off = next(filter(None, defaults), None)
        package = self._trees.new if self._override else self._trees.plugin
        return (
            off
            if off and (not values or any(arguments.may_be(each, off, package) for each in values))
            else None
        )

    def _find_a_value(self, name: str) -> None:
        """For a required parameter that the call does not fill."""
        theirs = in_place_of(name, self._original, self._rewrite.reversed)
        given = {"self", *self._sent} & {"self", *self._actual.named}
        passed = arguments.passed_in(self._rewrite.target, self._original, name, self._actual)
        copied = {Target.parse(each.site).dotted.rpartition(".")[2] for each in self._findings}
        passed = [
            each for each in passed if each.caller.name in copied
        ] or passed  # the plugin copies methods
        usual = agreed(Found(without_locals(*each), each.caller.module) for each in passed)
        off = off_value(self._actual.named[name])
        code = self._trees.plugin.function(self._override or "")
        if constant := next((f.value for f in (theirs, usual) if f and type(f.value) is ast.Constant), None):
            self._fields["default"][name] = constant.value
        elif function := as_function(name, theirs, self._trees.new, given) or self._from_the_caller(
            name, usual, passed
        ):
            self._filled[name] = function
        elif code and not any(isinstance(node, ast.Name) and node.id == name for node in code.nodes()):
            self._fields["default"][name] = None
        elif (
            not self._override
            and off
            and (not passed or any(arguments.may_be(each, off, self._trees.new) for each in passed))
        ):
            self._fields["default"][name] = off.value
        else:
            self._fields["default"][name] = todo("Which value keeps the old behaviour?")

    def _from_the_caller(self, name: str, usual: Found | None, passed: Sequence[Passed]) -> Function | None:
        """vLLM's own caller takes the value from its `self`, and the plugin's caller has that member too."""
        path = usual and path_from("self", usual.value)
        if not (usual and path) or self._override:
            return None
        for site in self._sites:
            if not site or site.parameters[:1] != ["self"]:
                return None
            takes_its_place = any(each.caller.name == site.name != "__init__" for each in passed)
            if not (
                takes_its_place or f"self.{path.partition('.')[0]}" in self._trees.plugin.texts[site.module]
            ):
                return None
        value = with_name(usual.value, ast.Name("self"), "caller")
        return as_function(name, Found(value, usual.module), self._trees.new, {"caller"})

    def _order(self) -> tuple[list[str] | None, bool]:
        """Return the caller's positional names if they matter, and whether all other calls suit them."""
        count = max(each.crossing.arguments.positional for each in self._findings if each.crossing)
        meant, actual = self._meant.positional, self._actual.positional
        renamed = [self._fields["rename"].get(name, name) for name in meant[:count]]
        if renamed == actual[:count] and not self._fields["convert"]:
            return None, False
        pairs = enumerate(zip([*meant, ""], [*actual, None], strict=False))
        shared = next(place for place, (one, other) in pairs if one != other)
        known = {*self._actual.named, *self._fields["rename"], *self._fields["drop"]}
        order = [name for name in (meant if set(meant) <= known else meant[:count]) if name != "self"]
        suits_all = shared == len(actual) or self._most_by_position() <= shared
        return order, suits_all and not self._passed_on

    def _most_by_position(self) -> int:
        """Return how many positional arguments the calls on the callee's own side pass."""
        package = self._trees.plugin if self._override else self._trees.new
        names = {called_name(self._target), called_name(self._override or self._target)}
        counts = [
            len(node.args)
            + len(self._actual.named) * any(isinstance(each, ast.Starred) for each in node.args)
            for name in names
            for code in package.functions_naming(name, near=Target.parse(self._target).module)
            for node in code.nodes()
            if isinstance(node, ast.Call) and last_name(node) == name
        ]
        # A subclass calls a constructor by another name.
        return len(self._actual.named) if self._target.endswith(".__init__") else max(counts, default=0)
