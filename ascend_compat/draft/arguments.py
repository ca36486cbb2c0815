"""What source shows of one parameter: what stood in its place, who reads it, and which values it gets."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from ascend_compat.check.syntax.nodes import Param
from ascend_compat.check.syntax.signature import Signature
from ascend_compat.declare.target import Target
from ascend_compat.draft import definitions
from ascend_compat.draft.alignment import negation
from ascend_compat.draft.expressions import is_same, last_name, without_locals
from ascend_compat.draft.rewrite import Code, Found, Package, Rewrite, agreed


class Passed(NamedTuple):
    value: ast.expr
    caller: Code


def called_name(target: str) -> str:
    """Return the name by which calls know a function. A constructor goes by its class."""
    return Target.parse(target).dotted.removesuffix(".__init__").rpartition(".")[2]


def definitions_taking(vllm: Package, target: str, name: str) -> list[Code]:
    """Return the function and vLLM's own overrides of it, as far as they have this parameter."""
    module, path = Target.parse(target)
    method = path.rpartition(".")[2]
    if method.startswith("__") or method == "forward":  # namesakes of these are seldom related
        found = [vllm.function(target)]
    else:
        found = [code for code in vllm.functions_naming(method, name, near=module) if code.name == method]
    return [code for code in found if code and name in code.parameters]


def in_place_of(name: str, target: str, rewrite: Rewrite) -> Found | None:
    """Return what the rewrite's target has where its source has this parameter."""
    in_the_bodies = list(_in_the_bodies(name, target, rewrite))
    # Two flags that both get `True` may be opposites, so the calls decide only if the bodies say nothing.
    return agreed(in_the_bodies if any(in_the_bodies) else _in_the_calls(name, target, rewrite))


def _in_the_bodies(name: str, target: str, rewrite: Rewrite) -> Iterator[Found | None]:
    """Yield what stands in the place of each use of the parameter, or None if nothing does."""
    codes = definitions_taking(rewrite.source, target, name)
    for use in rewrite.uses(codes, lambda node: is_same(node, ast.Name(name))):
        if use.counterpart and name not in use.counterpart.parameters:
            value = _asserted_value(use.node, use.code) or use.replacement
            yield Found(without_locals(value, use.counterpart), use.counterpart.module) if value else None


def _asserted_value(use: ast.expr, code: Code) -> ast.expr | None:
    """A function may say itself which value it expects."""
    for node in code.node.body:
        match node:
            case ast.Assert(test=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right])) if left is use:
                return right
    return None


def _in_the_calls(name: str, target: str, rewrite: Rewrite) -> Iterator[Found]:
    """A keyword that has changed its name, and has kept or negated its value."""
    callee, module = called_name(target), Target.parse(target).module
    callers = rewrite.source.functions_naming(callee, name, near=module)
    for ours, _, theirs, _ in rewrite.uses(callers, lambda node: last_name(node) == callee):
        if isinstance(ours, ast.Call) and isinstance(theirs, ast.Call):
            before = {each.arg: each.value for each in ours.keywords}
            after = {each.arg: each.value for each in theirs.keywords}
            for other in filter(None, after.keys() - before.keys()) if name in before.keys() - after else ():
                if is_same(before[name], after[other]):
                    yield Found(ast.Name(other), module)
                elif is_same(negation(before[name]), after[other]):
                    yield Found(negation(ast.Name(other)), module)


def is_ignored(name: str, target: str, vllm: Package) -> bool:
    """Return whether vLLM's own function does nothing with the argument, or else most of its overrides."""
    written = [code for code in definitions_taking(vllm, target, name) if not definitions.is_stub(code.node)]
    if own := [code for code in written if code.target == target]:
        return not reads(own[0], name)
    return 2 * sum(not reads(code, name) for code in written) > len(written)


def reads(code: Code, name: str) -> bool:
    """Handing the value to the same method of a base class does not count."""
    calls = (node for node in code.nodes() if isinstance(node, ast.Call))
    handed_on = [
        value
        for call in calls
        if ast.unparse(call.func) == f"super().{code.name}" and code.name != "__init__"
        for value in (*call.args, *(each.value for each in call.keywords))
    ]
    loads = (node for node in code.nodes() if isinstance(node, ast.Name) and type(node.ctx) is ast.Load)
    return any(node.id == name and node not in handed_on for node in loads)


def passed_by(code: Code, callee: str, name: str, signature: Signature) -> Iterator[Passed]:
    """Yield the value that each call in a function gives to a parameter."""
    for call in (node for node in code.nodes() if isinstance(node, ast.Call) and last_name(node) == callee):
        keywords = {each.arg: each.value for each in call.keywords if each.arg}
        suits = keywords.keys() <= {*signature.named, name} and len(call.args) <= len(signature.positional)
        values = dict(zip(signature.positional, call.args, strict=False)) | keywords
        is_whole = values.keys() >= set(signature.required) or "*" in ast.unparse(call)
        if suits and is_whole and name in values:
            yield Passed(values[name], code)


def passed_in(vllm: Package, target: str, name: str, signature: Signature) -> list[Passed]:
    """Return the values that vLLM's own calls pass, apart from overrides that hand their own on."""
    callee = called_name(target)
    callers = vllm.functions_naming(callee, near=Target.parse(target).module)
    return [
        each for code in callers if code.name != callee for each in passed_by(code, callee, name, signature)
    ]


def off_value(parameter: Param | None) -> ast.Constant | None:
    """Return the value that asks for nothing: a plain default, or else None if the type allows that."""
    if parameter and parameter.default is not None:
        default = ast.parse(parameter.default, mode="eval").body
        return default if isinstance(default, ast.Constant) and default.value is not Ellipsis else None
    return ast.Constant(None) if parameter and _is_optional(parameter.annotation or "") else None


def _is_optional(annotation: str) -> bool:
    return bool(re.search(r"\| None\W*$|^\W*(Optional\[|None \|)", annotation))


def may_be(passed: Passed, off: ast.Constant, package: Package) -> bool:
    """Return whether a call can pass the value that asks for nothing, or always asks for something."""
    value = without_locals(passed.value, passed.caller)
    if isinstance(value, ast.IfExp):
        return any(may_be(Passed(each, passed.caller), off, package) for each in (value.body, value.orelse))
    if isinstance(value, ast.Constant):
        return value.value == off.value
    if isinstance(off.value, bool):
        return True
    if not isinstance(value, (ast.Name, ast.Attribute, ast.Call)):
        return False
    # Somewhere, a variable, field or function of this name has that value, or a type that allows it.
    name, shown = re.escape(last_name(value)), re.escape(ast.unparse(off))
    forms = [rf"{name}(: [^=\n]+)? ?= ?(Field\(\s*default=)?{shown}(?![\w.])"]
    if off.value is None:
        forms += [rf"{name}: [^=\n]*None", rf"def {name}\([^)]*\) -> [^:]*None"]
    if isinstance(value, ast.Name):
        texts = [ast.unparse(passed.caller.node)]
    else:
        texts = [package.texts[module] for module in package.modules_naming(last_name(value))]
    return last_name(value) == "get" or any(re.search(rf"\b{form}", text) for form in forms for text in texts)
