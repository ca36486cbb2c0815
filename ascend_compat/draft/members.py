"""The actions for members of a class that have been renamed, removed or added."""

from __future__ import annotations

import ast
import re

from ascend_compat.check import Finding
from ascend_compat.declare.target import Target
from ascend_compat.draft import definitions
from ascend_compat.draft.alignment import is_negation, negation
from ascend_compat.draft.code import Call, Name, call, todo
from ascend_compat.draft.expressions import (
    as_function,
    may_hold_the_same,
    path_from,
    substituted,
    with_name,
    without_locals,
)
from ascend_compat.draft.rewrite import Code, Found, Package, agreed
from ascend_compat.draft.upgrade import Trees

_EMPTY = {"[]": "list", "{}": "dict", "set()": "set", "list()": "list", "dict()": "dict"}


def removed(finding: Finding, trees: Trees) -> Call:
    """For a member of vLLM's class that the plugin reads."""
    name, target = str(finding.member), f"{finding.target}.{finding.member}"
    now = _successor(finding, trees)
    if now and (path := path_from("self", now.value)):
        return call("Renamed", target, to=path)
    if guess := _lookalike(finding, trees):
        return call("Renamed", target, to=guess)
    value = now or _as_it_was_computed(target, trees)
    if function := as_function(name, value, trees.new, {"self"}):
        if function.parameters:
            return call("Supply", target, call("property", function))
        return call("Supply", target, build=function)
    if finding.now:
        return call("Renamed", target, to=todo("Does this mean the same?", finding.now.rpartition(".")[2]))
    return call("Supply", target, todo("Supply what it did, or use Refuse."))


def no_longer_called(finding: Finding, trees: Trees) -> Call:
    """For an override of the plugin's. vLLM reads the new name from the plugin's class."""
    now = _successor(finding, trees)
    name = (now and path_from("self", now.value)) or _lookalike(finding, trees)
    owner = str(finding.replacement).rpartition(".")[0]
    if name and name.isidentifier():
        return call("Renamed", f"{owner}.{name}", to=finding.member)
    if finding.now:
        guess = finding.now.rpartition(".")[2]
        return call("Renamed", f"{owner}.{guess}", to=todo("Does this mean the same?", finding.member))
    return todo("Which method does vLLM call in its place?")


def _successor(finding: Finding, trees: Trees) -> Found | None:
    """Return what vLLM has written wherever it used the member, with the instance as `self`."""
    name, (module, cls) = str(finding.member), Target.parse(finding.target)
    own: list[Found | None] = []
    others: list[Found | None] = []
    users = trees.old.functions_naming(name, near=module)
    for use in trees.rewrite.uses(users, lambda node: isinstance(node, ast.Attribute) and node.attr == name):
        assert isinstance(use.node, ast.Attribute)
        found = use.found and use.found._replace(value=with_name(use.found.value, use.node.value, "self"))
        if ast.unparse(use.node.value) != "self":
            others.append(found)
        elif cls == use.code.owner or (use.counterpart and cls == use.counterpart.owner):
            own.append(found)
    agreement = agreed(own or others)
    if not agreement or re.search(rf"\bself\.{name}\b", ast.unparse(agreement.value)):
        return None
    sibling = path_from(
        "self", negation(agreement.value) if is_negation(agreement.value) else agreement.value
    )
    if sibling and sibling.isidentifier() and _had(finding.target, sibling, trees):
        return None  # what was there all along is something else
    was, now = _type_of(finding.target, name, trees.old), _type_of(finding.target, sibling, trees.new)
    if not may_hold_the_same(was, now):
        return None
    method = trees.old.function(f"{finding.target}.{name}")
    if method and not any("property" in ast.unparse(each) for each in method.node.decorator_list):
        renamed = trees.new.function(f"{finding.target}.{path_from('self', agreement.value)}")
        return agreement if renamed and renamed.parameters == method.parameters else None
    return agreement


def _type_of(cls: str, member: str | None, vllm: Package) -> str | None:
    """Return the annotation of the constructor's parameter that is stored in this attribute."""
    value, init = definitions.value_of(vllm.folder, f"{cls}.{member}"), vllm.function(f"{cls}.__init__")
    if not (isinstance(value, ast.Name) and init):
        return None
    stored = (each for each in ast.walk(init.node.args) if isinstance(each, ast.arg) and each.arg == value.id)
    return next((ast.unparse(each.annotation) for each in stored if each.annotation), None)


def _had(cls: str, member: str, trees: Trees) -> bool:
    node = definitions.definition(trees.old.folder, cls)
    return member in definitions.members(node) or bool(
        node and re.search(rf"self\.{member}\b", ast.unparse(node))
    )


def _lookalike(finding: Finding, trees: Trees) -> str | None:
    """Return the new member that has the same code, if its name is similar too."""
    guess = (finding.now or "").rpartition(".")[2]
    before, after = (f"{finding.target}.{name}" for name in (finding.member, guess))
    return (
        guess
        if guess and definitions.same_member(trees.old.folder, before, trees.new.folder, after)
        else None
    )


def _as_it_was_computed(member: str, trees: Trees) -> Found | None:
    """Return the expression that the old class had for an attribute which nothing else assigned."""
    module, name = Target.parse(member).module, member.rpartition(".")[2]
    value = definitions.value_of(trees.old.folder, member)
    init = trees.old.function(f"{member.rpartition('.')[0]}.__init__")
    stores = [
        node
        for code in trees.old.functions_naming(name, near=module)
        for node in code.nodes()
        if isinstance(node, ast.Attribute) and node.attr == name and type(node.ctx) is ast.Store
        if code.target.startswith(member.rpartition(".")[0]) or ast.unparse(node.value) != "self"
    ]
    if not (value and init) or len(stores) != 1 or isinstance(value, ast.Constant) or _is_mutable(value):
        return None
    value = _from_the_instance(value, init)
    kept = (
        f"self.{node.attr}"
        for node in ast.walk(value)
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self"
    )
    is_whole = all(each != f"self.{name}" and each in trees.new.texts.get(module, "") for each in kept)
    return Found(value, module) if is_whole else None


def _is_mutable(value: ast.expr) -> bool:
    """Each read of such a value would make another object."""
    return (
        any(
            isinstance(node, (ast.List, ast.Dict, ast.Set))
            or (isinstance(node, ast.Call) and (node.args or node.keywords))
            for node in ast.walk(value)
        )
        or ast.unparse(value) in _EMPTY
    )


def _from_the_instance(value: ast.expr, init: Code) -> ast.expr:
    """Replace each variable of a constructor by the attribute that it is stored in."""
    stored = {
        assigned.id: target
        for target, assigned in definitions.assignments(init.node.body)
        if isinstance(assigned, ast.Name) and path_from("self", target)
    }
    return substituted(
        without_locals(value, init), lambda node: stored.get(node.id) if isinstance(node, ast.Name) else None
    )


def added(finding: Finding, trees: Trees) -> Call:
    """For an attribute that a constructor of vLLM's sets, which the plugin skips."""
    name, own = str(finding.member), f"{finding.replacement}.{finding.member}"
    value = definitions.value_of(trees.new.folder, f"{finding.target}.{name}")
    init, skipping = trees.new.function(f"{finding.target}.__init__"), trees.plugin.function(finding.site)
    if value and (container := _EMPTY.get(ast.unparse(value))):
        return call("Supply", own, build=Name(container), per_instance=True)
    if isinstance(value, ast.Constant):
        return call("Supply", own, value.value)
    if value and init:
        given = {"self", *set(init.parameters).intersection(skipping.parameters if skipping else ())}
        value = without_locals(value, init)
        if isinstance(value, ast.Name) and value.id not in given and (default := init.default_of(value.id)):
            return call("Supply", own, default.value)
        function = as_function(name, Found(value, init.module), trees.new, given)
        if function and skipping and skipping.owner:
            return call("initialised", skipping.target, {name: function})
        if function and skipping:  # a patch has put it in the place of vLLM's
            return call("initialised", init.target, {name: function}, once_imported=skipping.module)
    return call("Supply", own, todo("Which value turns the feature off?"))


def abstract(finding: Finding, trees: Trees) -> Call:
    """For a new method that the plugin's class must have. Most of vLLM's own may do nothing in it."""
    name, own = str(finding.member), f"{finding.replacement}.{finding.member}"
    module = Target.parse(finding.target).module
    namesakes = (code for code in trees.new.functions_naming(name, near=module) if code.name == name)
    answers = []
    for code in (each for each in namesakes if each.target != f"{finding.target}.{name}"):
        match definitions.statements(code.node):
            case [] | [ast.Pass()] | [ast.Return(value=None)] if not code.node.decorator_list:
                answers.append(Found(ast.Constant(None), module))
            case [ast.Return(value=ast.Constant() as value)] if not code.node.decorator_list:
                answers.append(Found(value, module))
            case _:
                answers.append(Found(ast.Name(code.target), module))
    answer = agreed(answers)
    function = answer and type(answer.value) is ast.Constant and as_function(name, answer, trees.new, ())
    if function:
        function.parameters += ["*args", "**kwargs"]
    return call("Supply", own, function or todo("Implement it, or use Refuse."))
