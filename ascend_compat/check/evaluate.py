"""Infer what an expression is, without running it."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ascend_compat.check import library
from ascend_compat.check.definitions import Class, Function
from ascend_compat.check.scopes import Module, Scope
from ascend_compat.check.summary import Node, spelling
from ascend_compat.check.values import (
    Const,
    Container,
    Either,
    External,
    Instance,
    Method,
    Subclass,
    Super,
    Value,
    element,
    join,
    options,
    settled,
    single,
)

if TYPE_CHECKING:
    from ascend_compat.check.world import World

GATE = "vllm_version_is"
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
    """Has no side effects. `Walker` adds them through `read`, `called` and `skip`."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._handlers: dict[str, Callable[[Node, Scope], Value]] = {
            name[3:]: getattr(self, name) for name in vars(Evaluator) if name.startswith("on_")
        }

    def value(self, node: Node, scope: Scope) -> Value:
        return self._handlers[node[0]](node, scope)

    def truth(self, node: Node, scope: Scope) -> bool | None:
        return truth_of(self.value(node, scope))

    def skip(self, node: Node, scope: Scope) -> None:
        """Told of code that cannot run."""

    def on_name(self, node: Node, scope: Scope) -> Value:
        return Const(False) if node[1] == "TYPE_CHECKING" else scope.lookup(node[1])

    def on_const(self, node: Node, scope: Scope) -> Value:
        return Const(node[1])

    def on_attr(self, node: Node, scope: Scope) -> Value:
        return self.attribute(self.value(node[1], scope), node[2])

    def attribute(self, base: Value, name: str) -> Value:
        if base is None:
            return None
        if isinstance(base, Instance):
            return self._bind(base.cls.member(name), base)
        if isinstance(base, External):
            return Const(False) if name == "TYPE_CHECKING" else External(f"{base.name}.{name}")
        if isinstance(base, Module):
            return self.world.imported(base.name, name)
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

    def on_call(self, node: Node, scope: Scope) -> Value:
        func = node[1]
        if func[0] != "attr":
            return self.result(node, self.value(func, scope), None, scope)
        base = self.value(func[1], scope)
        return self.result(node, self.attribute(base, func[2]), base, scope)

    def result(self, node: Node, callee: Value, base: Value, scope: Scope) -> Value:
        """What a call gives. Arguments are evaluated only where the result depends on them."""
        callee = single(callee)
        if callee is None:
            if base is not None and spelling(node) in library.METHODS:
                return library.method(single(base), spelling(node), node, scope)
        elif isinstance(callee, External):
            return library.function(callee.name, node, scope)
        elif isinstance(callee, Function):
            if callee.name != GATE:
                return callee.result
            asked = [self.world.evaluator.value(arg, scope) for arg in (*node[2], *(k[1] for k in node[3]))]
            if len(asked) == 1 and isinstance(asked[0], Const):
                answer = self.world.gate(scope.module.name, str(asked[0].value))
                return None if answer is None else Const(answer, probed=True)
        elif isinstance(callee, Method):
            return callee.function.result
        elif isinstance(callee, Class):
            return Instance(callee, exact=True)
        elif isinstance(callee, Subclass):
            return Instance(callee.cls)
        elif isinstance(callee, Instance) and (function := called_method(callee.cls)):
            return function.result
        return None

    def on_item(self, node: Node, scope: Scope) -> Value:
        base, index = single(self.value(node[1], scope)), node[2]
        if isinstance(base, (Class, Function)):  # a generic class, or a kernel given its launch grid
            return base
        if not isinstance(base, Container):
            return None
        if index[:2] == ("seq", "slice"):
            return Container(base.type, element(base))
        if base.items and index[0] == "const" and index[1] in range(len(base.items)):
            return base.items[index[1]]
        return settled(base.element)

    def on_seq(self, node: Node, scope: Scope) -> Value:
        items = tuple([self.value(item, scope) for item in node[2]])
        if node[1] == "tuple" and not any(item[0] == "star" for item in node[2]):
            return Container("tuple", items=items)
        return Container(node[1], settled(join(items)))

    def on_dict(self, node: Node, scope: Scope) -> Value:
        keys = [key[1] for key, _ in node[1] if key and key[0] == "const" and isinstance(key[1], str)]
        return Container("dict", keys=tuple(keys))

    def on_not(self, node: Node, scope: Scope) -> Value:
        value = self.value(node[1], scope)
        answer = truth_of(value)
        return None if answer is None else Const(not answer, getattr(value, "probed", True))

    def on_bool(self, node: Node, scope: Scope) -> Value:
        _, is_and, operands = node
        undecided: list[Value] = []
        value: Value = None
        for index, operand in enumerate(operands):
            answer = truth_of(value := self.operand(operand, operands[:index], is_and, scope))
            if answer is None:
                undecided.append(value)
            elif answer != is_and:
                self.skip(operands[index + 1 :], scope)
                # `x and False` is falsy whatever x is. `x or "default"` is truthy, but of unknown value.
                if not undecided or (isinstance(value, Const) and value.probed):
                    return value
                return join([*undecided, value, None])
        return join([*undecided, None]) if undecided else value

    def operand(self, node: Node, earlier: Node, holding: bool, scope: Scope) -> Value:
        """The value of an expression that runs only if the earlier tests all came out as `holding`."""
        return self.value(node, scope)

    def on_cmp(self, node: Node, scope: Scope) -> Value:
        _, name, *sides = node
        left, right = self.value(sides[0], scope), self.value(sides[1], scope)
        if type(left) is Const and sides[1][0] == "seq" and all(item[0] == "const" for item in sides[1][2]):
            right = Const(tuple(item[1] for item in sides[1][2]))
        if type(left) is Const and type(right) is Const and name in _OPERATORS:
            try:
                return Const(_OPERATORS[name](left.value, right.value), left.probed or right.probed)
            except TypeError:
                return None
        if name in ("Is", "IsNot") and isinstance(right, Const) and right.value is None and truth_of(left):
            return Const(name == "IsNot", probed=True)
        return None

    def on_when(self, node: Node, scope: Scope) -> Value:
        _, test, then, other = node
        answer = self.truth(test, scope)
        if answer is None:
            return join(
                [self.operand(then, (test,), True, scope), self.operand(other, (test,), False, scope)]
            )
        self.skip(other if answer else then, scope)
        return self.value(then if answer else other, scope)

    def on_walrus(self, node: Node, scope: Scope) -> Value:
        return self.value(node[2], scope)

    def on_star(self, node: Node, scope: Scope) -> Value:
        return element(self.value(node[1], scope))

    def on_lambda(self, node: Node, scope: Scope) -> Value:
        return Function(node[1], scope)

    def on_comp(self, node: Node, scope: Scope) -> Value:
        made = single(self.value(node[3][1], scope)) if node[3][0] == "call" else None
        return Container(node[1], Instance(made, exact=True) if isinstance(made, Class) else None)

    def on_other(self, node: Node, scope: Scope) -> Value:
        return None


def called_method(cls: Class) -> Function | None:
    """What calling an instance runs: `__call__`, or a torch module's `forward`."""
    return (
        cls.resolve_method("__call__")
        or ("Module" in cls.foreign_bases and cls.resolve_method("forward"))
        or None
    )
