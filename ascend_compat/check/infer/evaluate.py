"""Infer what an expression is, without running it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import Any, get_args

from ascend_compat.check.conventions import GATE
from ascend_compat.check.infer import stdlib
from ascend_compat.check.infer.definitions import Class, Function, Instance, Method, Subclass, Super
from ascend_compat.check.infer.scopes import Context, Module, Scope
from ascend_compat.check.infer.values import (
    Const,
    Container,
    Either,
    External,
    Value,
    element,
    join,
    options,
    settled,
    single,
)
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import Expr, spelling, text_of
from ascend_compat.check.syntax.signature import Arguments

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys(("Eq", "Is"), operator.eq),
    **dict.fromkeys(("NotEq", "IsNot"), operator.ne),
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
    "In": lambda item, whole: item in whole,
    "NotIn": lambda item, whole: item not in whole,
}


def truth_of(value: Value) -> bool | None:
    if type(value) is Const:
        return bool(value.value)
    return True if isinstance(value, (Class, Function, Module)) else None


class Evaluator:
    """Has an `on_` method for each kind of expression, and no side effects."""

    def __init__(self, program: Context) -> None:
        self.program = program
        self._handlers: dict[type, Callable[[Any, Scope], Value]] = {
            kind: getattr(self, f"on_{kind.__name__}") for kind in get_args(Expr)
        }

    def value(self, node: Expr, scope: Scope) -> Value:
        return self._handlers[type(node)](node, scope)

    def truth(self, node: Expr, scope: Scope) -> bool | None:
        return truth_of(self._handlers[type(node)](node, scope))

    def decide(self, node: nodes.If | nodes.IfExp, scope: Scope) -> bool | None:
        """Which side of a branch runs; None if source does not say."""
        return self.truth(node.test, scope)

    def skip(self, unreached: Iterable[nodes.Node], scope: Scope) -> None:
        """Told of code that cannot run."""

    def on_Name(self, node: nodes.Name, scope: Scope) -> Value:
        return Const(False) if node.id == "TYPE_CHECKING" else scope.lookup(node.id)

    def on_Constant(self, node: nodes.Constant, scope: Scope) -> Value:
        return Const(node.value)

    def on_Attribute(self, node: nodes.Attribute, scope: Scope) -> Value:
        return self.attribute(self.value(node.base, scope), node.name)

    def attribute(self, base: Value, name: str) -> Value:
        if base is None:
            return None
        if isinstance(base, Instance):
            return self._bind(base.cls.member(name), base)
        if isinstance(base, External):
            return Const(False) if name == "TYPE_CHECKING" else External(f"{base.name}.{name}")
        if isinstance(base, Module):
            return self.program.imported(base.name, name)
        if isinstance(base, Either):
            found = [self.attribute(option, name) for option in options(base)]
            return settled(join(found))
        if isinstance(base, Super):
            return self._bind(base.cls.resolve_method(name, base.after), Instance(base.cls))
        if isinstance(base, (Class, Subclass)):
            cls = base if isinstance(base, Class) else base.cls
            if name == "__dataclass_fields__":
                return Const(tuple(cls.fields), probed=True)
            value = cls.member(name)
            return (
                Method(value, base)
                if isinstance(value, Function) and "classmethod" in value.decorators
                else value
            )
        if isinstance(base, Const) and base.probed and name == "parameters":
            return base
        return base if name in ("__func__", "__wrapped__") and isinstance(base, Function) else None

    def _bind(self, value: Value, receiver: Instance) -> Value:
        if not isinstance(value, Function) or value.is_static:
            return value
        return value.result if value.is_property else Method(value, receiver)

    def on_Call(self, node: nodes.Call, scope: Scope) -> Value:
        callee = node.callee
        if type(callee) is not nodes.Attribute:
            return self.result(node, self.value(callee, scope), None, scope)
        base = self.value(callee.base, scope)
        return self.result(node, self.attribute(base, callee.name), base, scope)

    def result(self, node: nodes.Call, callee: Value, base: Value, scope: Scope) -> Value:
        """What a call gives. Arguments are evaluated only where the result depends on them."""
        callee = single(callee)
        if callee is None:
            if base is not None and spelling(node) in stdlib.METHODS:
                return stdlib.method(single(base), spelling(node), node, scope)
        elif isinstance(callee, External):
            return stdlib.function(callee.name, node, scope)
        elif isinstance(callee, Function):
            return self.gate(node, scope) if callee.name == GATE else callee.result
        elif isinstance(callee, Method):
            return callee.function.result
        elif isinstance(callee, Class):
            return Instance(callee, exact=True)
        elif isinstance(callee, Subclass):
            return Instance(callee.cls)
        elif isinstance(callee, Instance) and (function := called_method(callee.cls)):
            return function.result
        return None

    def gate(self, node: nodes.Call, scope: Scope) -> Value:
        match [
            self.program.value(arg, scope) for arg in (*node.args, *(each.value for each in node.keywords))
        ]:
            case [Const(value=release)]:
                answer = self.program.gate(scope.module.name, str(release))
                return None if answer is None else Const(answer, probed=True)
        return None

    def on_Subscript(self, node: nodes.Subscript, scope: Scope) -> Value:
        base = single(self.value(node.base, scope))
        if isinstance(base, (Class, Function)):  # a generic class, or a kernel given its launch grid
            return base
        if not isinstance(base, Container):
            return None
        match node.index:
            case nodes.Display(kind="slice"):
                return Container(base.type, element(base))
            case nodes.Constant(value=int(index)) if base.items and index < len(base.items):
                return base.items[index]
        return settled(base.element)

    def on_Display(self, node: nodes.Display, scope: Scope) -> Value:
        items = tuple([self.value(item, scope) for item in node.items])
        if node.kind == "tuple" and not node.is_starred:
            return Container("tuple", items=items)
        return Container(node.kind, settled(join(items)))

    def on_Dict(self, node: nodes.Dict, scope: Scope) -> Value:
        keys = (text_of(entry.key) for entry in node.entries)
        return Container("dict", keys=tuple(key for key in keys if key is not None))

    def on_Not(self, node: nodes.Not, scope: Scope) -> Value:
        value = self.value(node.operand, scope)
        answer = truth_of(value)
        return None if answer is None else Const(not answer, getattr(value, "probed", True))

    def on_BoolOp(self, node: nodes.BoolOp, scope: Scope) -> Value:
        undecided: list[Value] = []
        value: Value = None
        for index, operand in enumerate(node.operands):
            answer = truth_of(value := self.operand(operand, node.operands[:index], node.is_and, scope))
            if answer is None:
                undecided.append(value)
            elif answer != node.is_and:
                self.skip(node.operands[index + 1 :], scope)
                # `x and False` is falsy whatever x is. `x or "default"` is truthy, but of unknown value.
                if not undecided or (isinstance(value, Const) and value.probed):
                    return value
                return join([*undecided, value, None])
        return join([*undecided, None]) if undecided else value

    def operand(self, node: Expr, earlier: tuple[Expr, ...], holding: bool, scope: Scope) -> Value:
        """The value of an expression that runs only if the earlier tests all came out as `holding`."""
        return self.value(node, scope)

    def on_Binary(self, node: nodes.Binary, scope: Scope) -> Value:
        name, left, right = node.operator, self.value(node.left, scope), self.value(node.right, scope)
        if type(left) is Const and type(node.right) is nodes.Display:
            literals = [item.value for item in node.right.items if type(item) is nodes.Constant]
            right = Const(tuple(literals)) if len(literals) == len(node.right.items) else right
        if type(left) is Const and type(right) is Const and name in _OPERATORS:
            try:
                return Const(_OPERATORS[name](left.value, right.value), left.probed or right.probed)
            except TypeError:
                return None
        if name in ("Is", "IsNot") and isinstance(right, Const) and right.value is None and truth_of(left):
            return Const(name == "IsNot", probed=True)
        return None

    def on_IfExp(self, node: nodes.IfExp, scope: Scope) -> Value:
        answer = self.decide(node, scope)
        if answer is None:
            tests = (node.test,)
            return join(
                [self.operand(node.then, tests, True, scope), self.operand(node.other, tests, False, scope)]
            )
        self.skip([node.other if answer else node.then], scope)
        return self.value(node.then if answer else node.other, scope)

    def on_Walrus(self, node: nodes.Walrus, scope: Scope) -> Value:
        return self.value(node.value, scope)

    def on_Starred(self, node: nodes.Starred, scope: Scope) -> Value:
        return element(self.value(node.value, scope))

    def on_Lambda(self, node: nodes.Lambda, scope: Scope) -> Value:
        return Function(node.function, scope)

    def on_Comprehension(self, node: nodes.Comprehension, scope: Scope) -> Value:
        made = single(self.value(node.element.callee, scope)) if type(node.element) is nodes.Call else None
        return Container(node.kind, Instance(made, exact=True) if isinstance(made, Class) else None)

    def on_Other(self, node: nodes.Other, scope: Scope) -> Value:
        return None


def called_method(cls: Class) -> Function | None:
    """What calling an instance runs: `__call__`, or a torch module's `forward`."""
    return (
        cls.resolve_method("__call__")
        or ("Module" in cls.foreign_bases and cls.resolve_method("forward"))
        or None
    )


def arguments_of(node: nodes.Call, scope: Scope) -> Arguments:
    """What a call passes, with the keys of the dicts that it spreads, as far as they are known."""
    stars = [type(arg) is nodes.Starred for arg in node.args]
    spread = [
        single(scope.module.program.value(each.value, scope)) for each in node.keywords if not each.name
    ]
    keywords = [*node.named, *(key for value in spread if isinstance(value, Container) for key in value.keys)]
    return Arguments(
        stars.index(True) if any(stars) else len(stars), tuple(keywords), any(stars), bool(spread)
    )
