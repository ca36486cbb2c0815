"""Reduces Python's syntax tree to our nodes."""

from __future__ import annotations

import ast
import functools
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ascend_compat.check.conventions import TORCH_SETTERS
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import OPAQUE, Block, Expr, Kind, Statement, is_name, spelling, text_of

_DISPLAYS: dict[type, nodes.Collection] = {
    ast.Tuple: "tuple",
    ast.List: "list",
    ast.Set: "set",
    ast.ListComp: "list",
    ast.SetComp: "set",
    ast.GeneratorExp: "iterable",
}
_name = functools.cache(nodes.Name)  # there are a million, of a few thousand names


def parse(text: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the analysed code's invalid escapes are not ours to report
        return ast.parse(text)


def reduce_file(text: str) -> nodes.File:
    reducer = Reducer(text)
    return nodes.File(reducer.block(parse(text).body), frozenset(reducer.volatile))


def reduce_annotation(text: str) -> Expr:
    if text.isidentifier() and text not in ("None", "True", "False"):
        return nodes.Name(text)
    try:
        return Reducer(text).expr(ast.parse(f"({text})", mode="eval").body)
    except (SyntaxError, ValueError):
        return OPAQUE


class Reducer:
    """Has an `on_` method for each of `ast`'s kinds of node that is kept.

    `stand_ins` gives, by line, the statements that a `pass` holds the place of.
    """

    def __init__(self, text: str, stand_ins: Mapping[int, Statement] | None = None) -> None:
        self.lines = text.split("\n")
        self.stand_ins = stand_ins or {}
        self.volatile: set[str] = set()
        self.rebound: list[str] = []
        self.receiver: str | None = None  # this and the next two: of the function being reduced
        self.stores: set[str] = set()
        self.yields = False

    def text(self, node: ast.expr | None) -> str | None:
        if node is None:
            return None
        if node.lineno == node.end_lineno and (line := self.lines[node.lineno - 1]).isascii():
            return line[node.col_offset : node.end_col_offset]  # the columns count bytes
        return ast.unparse(node)

    def expr(self, node: ast.expr) -> Expr:
        if type(node) is ast.Name:  # half of all nodes
            return _name(node.id)
        return _EXPRESSIONS.get(type(node), Reducer.other)(self, node)

    def exprs(self, found: Iterable[ast.expr]) -> tuple[Expr, ...]:
        return tuple(map(self.expr, found))

    def other(self, node: ast.expr) -> Expr:
        self.yields |= type(node) in (ast.Yield, ast.YieldFrom)
        parts = (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
        return nodes.Other(self.exprs([part for part in parts if type(part) is not ast.Constant]))

    def on_Attribute(self, node: ast.Attribute) -> Expr:
        return nodes.Attribute(self.expr(node.value), node.attr, node.end_lineno or 0)

    def on_Constant(self, node: ast.Constant) -> Expr:
        """Only what MessagePack can hold: no `...`, bytes, huge numbers or lone surrogates."""
        value = node.value
        if isinstance(value, str):
            return nodes.Constant(value if value.isascii() else value.encode(errors="replace").decode())
        if value is None or isinstance(value, float) or (isinstance(value, int) and value < 2**64):
            return nodes.Constant(value)
        return OPAQUE

    def on_Call(self, node: ast.Call) -> Expr:
        callee, args = self.expr(node.func), self.exprs(node.args)
        call = nodes.Call(
            callee, args, self.keywords(node), node.lineno, node.end_lineno or 0, node.end_col_offset or 0
        )
        if args and self.receiver:
            first, *rest = args
            if type(callee) is nodes.Attribute and callee.name in TORCH_SETTERS:
                if is_name(callee.base, self.receiver) and (name := text_of(first)):
                    self.stores.add(name)
            elif len(rest) == 2 and "setattr" in spelling(callee) and is_name(first, self.receiver):
                self.stores.update(filter(None, map(text_of, rest[:1])))
        return call

    def keywords(self, node: ast.Call | ast.ClassDef) -> tuple[nodes.Keyword, ...]:
        if not node.keywords:
            return ()
        return tuple([nodes.Keyword(each.arg, self.expr(each.value), each.lineno) for each in node.keywords])

    def on_Subscript(self, node: ast.Subscript) -> Expr:
        return nodes.Subscript(self.expr(node.value), self.expr(node.slice))

    def on_Tuple(self, node: ast.Tuple | ast.List | ast.Set) -> Expr:
        return nodes.Display(_DISPLAYS[type(node)], self.exprs(node.elts))

    on_List = on_Set = on_Tuple

    def on_Slice(self, node: ast.Slice) -> Expr:
        return nodes.Display("slice", self.exprs(filter(None, (node.lower, node.upper, node.step))))

    def on_Compare(self, node: ast.Compare) -> Expr:
        if len(node.ops) > 1:
            return self.other(node)
        (operator,), (right,) = node.ops, node.comparators
        return nodes.Binary(type(operator).__name__, self.expr(node.left), self.expr(right))

    def on_BinOp(self, node: ast.BinOp) -> Expr:
        if type(node.op) is ast.BitOr:
            return nodes.Binary("BitOr", self.expr(node.left), self.expr(node.right))
        return nodes.Other(
            self.exprs([side for side in (node.left, node.right) if type(side) is not ast.Constant])
        )

    def on_BoolOp(self, node: ast.BoolOp) -> Expr:
        return nodes.BoolOp(type(node.op) is ast.And, self.exprs(node.values))

    def on_UnaryOp(self, node: ast.UnaryOp) -> Expr:
        return nodes.Not(self.expr(node.operand)) if type(node.op) is ast.Not else self.other(node)

    def on_IfExp(self, node: ast.IfExp) -> Expr:
        return nodes.IfExp(
            self.expr(node.test), self.expr(node.body), self.expr(node.orelse), node.test.lineno
        )

    def on_Starred(self, node: ast.Starred) -> Expr:
        return nodes.Starred(self.expr(node.value))

    def on_Dict(self, node: ast.Dict) -> Expr:
        pairs = zip(node.keys, node.values, strict=True)
        return nodes.Dict(
            tuple([nodes.Entry(self.expr(key) if key else None, self.expr(value)) for key, value in pairs])
        )

    def on_NamedExpr(self, node: ast.NamedExpr) -> Expr:
        self.rebound.append(node.target.id)
        return nodes.Walrus(node.target.id, self.expr(node.value))

    def on_Lambda(self, node: ast.Lambda) -> Expr:
        return nodes.Lambda(self.function(node, "<lambda>", [ast.Return(node.body)]))

    def on_ListComp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Expr:
        clauses = [
            nodes.Clause(self.expr(c.target), self.expr(c.iter), self.exprs(c.ifs)) for c in node.generators
        ]
        if isinstance(node, ast.DictComp):
            entry = nodes.Display("tuple", self.exprs(filter(None, (node.key, node.value))))
            return nodes.Comprehension("dict", tuple(clauses), entry)
        return nodes.Comprehension(_DISPLAYS[type(node)], tuple(clauses), self.expr(node.elt))

    on_SetComp = on_GeneratorExp = on_DictComp = on_ListComp

    def target(self, node: ast.expr) -> Expr:
        if isinstance(node, (ast.Tuple, ast.List)):
            return nodes.Display("tuple", tuple(map(self.target, node.elts)))
        reduced = self.expr(node)
        if type(reduced) is nodes.Name:
            self.rebound.append(reduced.id)
        elif type(reduced) is nodes.Attribute and is_name(reduced.base, self.receiver):
            self.stores.add(reduced.name)
        return reduced

    def params(self, spec: ast.arguments) -> tuple[nodes.Param, ...]:
        positional = [(arg, Kind.POSITIONAL_ONLY) for arg in spec.posonlyargs]
        positional += [(arg, Kind.EITHER) for arg in spec.args]
        defaults = [None] * (len(positional) - len(spec.defaults)) + spec.defaults
        rows: list[tuple[ast.arg | None, Kind, ast.expr | None]] = [
            *((arg, kind, default) for (arg, kind), default in zip(positional, defaults, strict=True)),
            (spec.vararg, Kind.VAR_POSITIONAL, None),
            *((arg, Kind.KEYWORD_ONLY, d) for arg, d in zip(spec.kwonlyargs, spec.kw_defaults, strict=True)),
            (spec.kwarg, Kind.VAR_KEYWORD, None),
        ]
        return tuple(
            [nodes.Param(a.arg, kind, self.text(a.annotation), self.text(d)) for a, kind, d in rows if a]
        )

    def function(self, node: Any, name: str, statements: list[ast.stmt]) -> nodes.Def:
        params = self.params(node.args)
        outer = self.receiver, self.stores, self.yields
        self.receiver = next((param.name for param in params if param.kind <= Kind.EITHER), None)
        self.stores, self.yields = set(), False
        body = self.block(statements)
        stores, deferred = frozenset(self.stores), self.yields or type(node) is ast.AsyncFunctionDef
        self.receiver, self.stores, self.yields = outer
        returns = self.text(getattr(node, "returns", None))
        decorators = self.exprs(getattr(node, "decorator_list", ()))
        return nodes.Def(name, params, returns, decorators, body, node.lineno, stores, deferred)

    def block(self, statements: Iterable[ast.stmt]) -> Block:
        reduced: list[Statement] = []
        for node in statements:
            if reduce := _STATEMENTS.get(type(node)):
                reduced += reduce(self, node)
        return tuple(reduced)

    def on_Assign(self, node: ast.Assign) -> Block:
        return (
            nodes.Assign(tuple(map(self.target, node.targets)), self.expr(node.value), None, node.lineno),
        )

    def on_AnnAssign(self, node: ast.AnnAssign) -> Block:
        value = self.expr(node.value) if node.value else None
        return (nodes.Assign((self.target(node.target),), value, self.text(node.annotation), node.lineno),)

    def on_AugAssign(self, node: ast.AugAssign) -> Block:
        value = nodes.Other(self.exprs((node.target, node.value)))
        if type(node.target) is ast.Name:
            return (nodes.Assign((self.target(node.target),), value, None, node.lineno),)
        return (nodes.Evaluate(value),)

    def on_TypeAlias(self, node: Any) -> Block:
        return (nodes.Assign((self.target(node.name),), self.expr(node.value), None, node.lineno),)

    def on_Expr(self, node: ast.Expr) -> Block:
        return () if type(node.value) is ast.Constant else (nodes.Evaluate(self.expr(node.value)),)

    def on_If(self, node: ast.If) -> Block:
        return (nodes.If(self.expr(node.test), self.block(node.body), self.block(node.orelse), node.lineno),)

    def on_Return(self, node: ast.Return) -> Block:
        return (nodes.Return(self.expr(node.value) if node.value else nodes.Constant(None)),)

    def on_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> Block:
        return (self.function(node, node.name, node.body),)

    on_AsyncFunctionDef = on_FunctionDef

    def on_ClassDef(self, node: ast.ClassDef) -> Block:
        bases, keywords, decorators = (
            self.exprs(node.bases),
            self.keywords(node),
            self.exprs(node.decorator_list),
        )
        return (nodes.ClassDef(node.name, bases, keywords, decorators, self.block(node.body), node.lineno),)

    def on_ImportFrom(self, node: ast.ImportFrom) -> Block:
        names = tuple([nodes.Alias(each.name, each.asname or each.name, each.lineno) for each in node.names])
        return (nodes.ImportFrom(node.module or "", node.level, names, node.lineno),)

    def on_Import(self, node: ast.Import) -> Block:
        return tuple([nodes.Import(each.name, each.asname, node.lineno) for each in node.names])

    def on_Assert(self, node: ast.Assert) -> Block:
        return (nodes.Assert(self.expr(node.test)),)

    def on_Raise(self, node: ast.Raise) -> Block:
        return (nodes.Leave(True, self.expr(node.exc) if node.exc else OPAQUE),)

    def on_Break(self, node: ast.Break | ast.Continue) -> Block:
        return (nodes.Leave(False, OPAQUE),)

    on_Continue = on_Break

    def on_Global(self, node: ast.Global | ast.Nonlocal) -> Block:
        self.volatile.update(node.names)
        return ()

    on_Nonlocal = on_Global

    def on_Pass(self, node: ast.Pass) -> Block:
        return (self.stand_ins[node.lineno],) if node.lineno in self.stand_ins else ()

    def on_For(self, node: ast.For | ast.AsyncFor | ast.While) -> Block:
        start = len(self.rebound)
        target = None if isinstance(node, ast.While) else self.target(node.target)
        source = self.expr(node.test if isinstance(node, ast.While) else node.iter)
        body, other = self.block(node.body), self.block(node.orelse)
        return (nodes.Loop(target, source, body, other, frozenset(self.rebound[start:])),)

    on_AsyncFor = on_While = on_For

    def on_With(self, node: ast.With | ast.AsyncWith) -> Block:
        managers = []
        for item in node.items:
            value, target = self.expr(item.context_expr), item.optional_vars
            managers.append(nodes.Manager(value, self.target(target) if target else None))
        return (nodes.With(tuple(managers), self.block(node.body)),)

    on_AsyncWith = on_With

    def on_Match(self, node: ast.Match) -> Block:
        cases = (nodes.If(OPAQUE, self.block(case.body), (), node.lineno) for case in node.cases)
        return (nodes.Evaluate(self.expr(node.subject)), *cases)

    def on_Try(self, node: ast.Try) -> Block:
        handlers = tuple(
            [nodes.Handler(self.caught(h.type), h.name, self.block(h.body)) for h in node.handlers]
        )
        return (
            nodes.Try(self.block(node.body), handlers, self.block(node.orelse), self.block(node.finalbody)),
        )

    on_TryStar = on_Try

    def caught(self, node: ast.expr | None) -> frozenset[str]:
        if node is None:
            return frozenset({"Exception"})
        return frozenset(map(spelling, self.exprs(node.elts if isinstance(node, ast.Tuple) else [node])))


def _methods_for(base: type) -> dict[type, Any]:
    kinds: list[type] = base.__subclasses__()
    methods = {kind: vars(Reducer).get(f"on_{kind.__name__}") for kind in kinds}
    return {kind: method for kind, method in methods.items() if method}


_EXPRESSIONS: dict[type, Callable[[Reducer, Any], Expr]] = _methods_for(ast.expr)
_STATEMENTS: dict[type, Callable[[Reducer, Any], Block]] = _methods_for(ast.stmt)
