"""Reduce a Python file to nested tuples that are small and that `marshal` can store.

Expressions:
    ("name", id)                    ("const", value)             ("attr", base, name, line)
    ("item", base, index)           ("seq", type, items)         ("dict", pairs)
    ("not", operand)                ("bool", is_and, operands)   ("cmp", operator, left, right)
    ("when", test, then, other)     ("walrus", name, value)      ("star", value)
    ("lambda", def)                 ("comp", type, clauses, element)
    ("call", callee, args, keywords, line, column)               ("other", children)
Statements:
    ("expr", value)                 ("assign", targets, value, annotation, line)
    ("import", module, alias, line) ("from", module, level, names, line)
    ("if", test, body, other)       ("loop", target, source, body, other, rebound)
    ("with", items, body)           ("try", body, handlers, other, final)
    ("return", value, line)         ("leave", raises, value)     ("assert", test)
    ("def", ...) as in `Def`        ("class", name, bases, keywords, decorators, body, line)

Annotations and defaults stay text. A function's body stays marshalled until someone reads it.
"""

from __future__ import annotations

import ast
import marshal
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

Node = tuple[Any, ...]
OPAQUE: Node = ("other", ())
POSITIONAL_ONLY, EITHER, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = range(5)

_SETTERS = {"register_buffer", "register_parameter", "register_module", "add_module"}


class Def(NamedTuple):
    tag: str
    name: str
    params: tuple[tuple[str, int, str | None, str | None], ...]  # name, kind, annotation, default
    returns: str | None
    decorators: tuple[Node, ...]
    body: bytes
    line: int
    stores: tuple[str, ...]  # attributes assigned on the first parameter
    deferred: bool  # a generator or coroutine: calling it does not give what it returns


def summarise(source: bytes) -> Node:
    """The file's statements, and the names that functions rebind with `global` or `nonlocal`."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the analysed code's invalid escapes are not ours to report
        tree = ast.parse(source)
    reducer = _Reducer(source)
    return reducer.block(tree.body), tuple(reducer.volatile)


def parse_annotation(text: str) -> Node:
    try:
        return _Reducer(text.encode()).expr(ast.parse(f"({text})", mode="eval").body)
    except (SyntaxError, ValueError):
        return OPAQUE


def descend(node: Node, word: str = "") -> Iterator[Node]:
    """Every node of a summary, whether or not it can run, through the function bodies that hold `word`."""
    stack = [node]
    while stack:
        node = stack.pop()
        if len(node) == len(Def._fields) and node[0] == "def":
            stack += (node[4], marshal.loads(node[5]) if word.encode() in node[5] else ())
        else:
            stack += [part for part in node if type(part) is tuple and part]
        if node and type(node[0]) is str:
            yield node


def survey(body: Node) -> tuple[frozenset[str], list[Node]]:
    """The attributes that a body uses, and its calls in order. It is `descend`, made fast."""
    attributes, calls, pending = set(), [], [body] if body else []
    for node in pending:
        tag = node[0]
        if tag == "attr" and len(node) == 4:
            attributes.add(node[2])
        elif tag == "call" and len(node) == 6:
            calls.append(node)
        elif tag == "def" and len(node) == len(Def._fields):
            node = node[4], marshal.loads(node[5])
        for part in node:
            if type(part) is tuple and part:
                pending.append(part)
    return frozenset(attributes), sorted(calls, key=lambda node: node[4:])


class _Reducer:
    def __init__(self, source: bytes) -> None:
        self.lines = source.removeprefix(b"\xef\xbb\xbf").splitlines()
        self.volatile: set[str] = set()
        self.rebound: list[str] = []
        self.receiver: str | None = None
        self.stores: list[str] = []
        self.yields = False

    def text(self, node: ast.expr | None) -> str | None:
        if node is None:
            return None
        if node.lineno == node.end_lineno and (line := self.lines[node.lineno - 1]).isascii():
            return line[node.col_offset : node.end_col_offset].decode()
        return ast.unparse(node)

    def exprs(self, nodes: Iterable[ast.expr]) -> tuple[Node, ...]:
        return tuple([self.expr(node) for node in nodes])

    def expr(self, node: Any) -> Node:
        kind = type(node)
        if kind is ast.Name:
            return "name", node.id
        if kind is ast.Attribute:
            return "attr", self.expr(node.value), node.attr, node.end_lineno
        if kind is ast.Constant:
            return "const", node.value
        if kind is ast.Call:
            return self.call(node)
        if kind is ast.Subscript:
            return "item", self.expr(node.value), self.expr(node.slice)
        if kind in (ast.Tuple, ast.List, ast.Set):
            return "seq", kind.__name__.lower(), self.exprs(node.elts)
        if kind is ast.Compare and len(node.ops) == 1:
            return "cmp", type(node.ops[0]).__name__, self.expr(node.left), self.expr(node.comparators[0])
        if kind is ast.BinOp and type(node.op) is ast.BitOr:
            return "cmp", "BitOr", self.expr(node.left), self.expr(node.right)
        if kind is ast.BoolOp:
            return "bool", type(node.op) is ast.And, self.exprs(node.values)
        if kind is ast.UnaryOp and type(node.op) is ast.Not:
            return "not", self.expr(node.operand)
        if kind is ast.IfExp:
            return "when", self.expr(node.test), self.expr(node.body), self.expr(node.orelse)
        if kind is ast.Starred:
            return "star", self.expr(node.value)
        if kind is ast.Slice:
            return "seq", "slice", self.exprs(filter(None, (node.lower, node.upper, node.step)))
        if kind is ast.Dict:
            keys = [key and self.expr(key) for key in node.keys]
            return "dict", tuple(zip(keys, self.exprs(node.values), strict=True))
        if kind is ast.NamedExpr:
            return "walrus", self.target(node.target)[1], self.expr(node.value)
        if kind is ast.Lambda:
            body = ast.Return(node.body, lineno=node.lineno, col_offset=0)
            return "lambda", self.function(node, "<lambda>", [body])
        if kind in (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp):
            clauses = [(self.expr(c.target), self.expr(c.iter), self.exprs(c.ifs)) for c in node.generators]
            if kind is ast.DictComp:
                return "comp", "dict", tuple(clauses), ("seq", "tuple", self.exprs((node.key, node.value)))
            made = {ast.ListComp: "list", ast.SetComp: "set"}.get(kind, "iterable")
            return "comp", made, tuple(clauses), self.expr(node.elt)
        self.yields |= kind in (ast.Yield, ast.YieldFrom)
        children = ast.iter_child_nodes(node)
        return "other", self.exprs(
            c for c in children if isinstance(c, ast.expr) and type(c) is not ast.Constant
        )

    def call(self, node: ast.Call) -> Node:
        callee, args = self.expr(node.func), self.exprs(node.args)
        if args and self.receiver:
            me = ("name", self.receiver)
            if callee[0] == "attr" and callee[2] in _SETTERS and callee[1] == me and args[0][0] == "const":
                self.stores.append(args[0][1])
            elif len(args) == 3 and args[0] == me and args[1][0] == "const" and "setattr" in spelling(callee):
                self.stores.append(args[1][1])
        keywords = tuple([(k.arg, self.expr(k.value), k.lineno) for k in node.keywords])
        return "call", callee, args, keywords, node.lineno, (node.end_lineno, node.end_col_offset)

    def target(self, node: ast.expr) -> Node:
        if isinstance(node, (ast.Tuple, ast.List)):
            return "seq", "tuple", tuple([self.target(item) for item in node.elts])
        reduced = self.expr(node)
        if reduced[0] == "name":
            self.rebound.append(reduced[1])
        elif reduced[0] == "attr" and reduced[1] == ("name", self.receiver):
            self.stores.append(reduced[2])
        return reduced

    def function(self, node: Any, name: str, body: list[ast.stmt]) -> Node:
        spec = node.args
        positional = [(a, POSITIONAL_ONLY) for a in spec.posonlyargs] + [(a, EITHER) for a in spec.args]
        defaults = [None] * (len(positional) - len(spec.defaults)) + spec.defaults
        rows = [(a, kind, default) for (a, kind), default in zip(positional, defaults, strict=True)]
        rows.append((spec.vararg, VAR_POSITIONAL, None))
        rows += [(a, KEYWORD_ONLY, d) for a, d in zip(spec.kwonlyargs, spec.kw_defaults, strict=True)]
        rows.append((spec.kwarg, VAR_KEYWORD, None))
        params = tuple([(a.arg, kind, self.text(a.annotation), self.text(d)) for a, kind, d in rows if a])
        outer = self.receiver, self.stores, self.yields
        self.receiver, self.stores, self.yields = params[0][0] if positional else None, [], False
        code = marshal.dumps(self.block(body))
        stores, deferred = (
            tuple(dict.fromkeys(self.stores)),
            self.yields or type(node) is ast.AsyncFunctionDef,
        )
        self.receiver, self.stores, self.yields = outer
        returns = self.text(getattr(node, "returns", None))
        decorators = self.exprs(getattr(node, "decorator_list", ()))
        return "def", name, params, returns, decorators, code, node.lineno, stores, deferred

    def block(self, nodes: Iterable[ast.stmt]) -> tuple[Node, ...]:
        return tuple([statement for node in nodes for statement in self.statement(node)])

    def statement(self, node: Any) -> Iterator[Node]:
        kind = type(node)
        if kind is ast.Assign:
            targets = tuple([self.target(target) for target in node.targets])
            yield "assign", targets, self.expr(node.value), None, node.lineno
        elif kind is ast.Expr:
            if type(node.value) is not ast.Constant:
                yield "expr", self.expr(node.value)
        elif kind is ast.If:
            yield "if", self.expr(node.test), self.block(node.body), self.block(node.orelse)
        elif kind is ast.Return:
            yield "return", self.expr(node.value) if node.value else ("const", None), node.lineno
        elif kind in (ast.FunctionDef, ast.AsyncFunctionDef):
            yield self.function(node, node.name, node.body)
        elif kind is ast.AnnAssign:
            value = node.value and self.expr(node.value)
            yield "assign", (self.target(node.target),), value, self.text(node.annotation), node.lineno
        elif kind is ast.AugAssign:
            value = "other", self.exprs((node.target, node.value))
            named = type(node.target) is ast.Name
            yield (
                ("assign", (self.target(node.target),), value, None, node.lineno)
                if named
                else ("expr", value)
            )
        elif kind is ast.ImportFrom:
            names = tuple([(alias.name, alias.asname or alias.name, alias.lineno) for alias in node.names])
            yield "from", node.module or "", node.level, names, node.lineno
        elif kind is ast.Import:
            yield from (("import", alias.name, alias.asname, node.lineno) for alias in node.names)
        elif kind is ast.Assert:
            yield "assert", self.expr(node.test)
        elif kind is ast.Raise:
            yield "leave", True, self.expr(node.exc) if node.exc else OPAQUE
        elif kind in (ast.Break, ast.Continue):
            yield "leave", False, OPAQUE
        elif kind in (ast.Global, ast.Nonlocal):
            self.volatile.update(node.names)
        else:
            yield from self.compound(node)

    def compound(self, node: Any) -> Iterator[Node]:
        if isinstance(node, (ast.For, ast.AsyncFor, ast.While)):
            start = len(self.rebound)
            if isinstance(node, ast.While):
                target, source = None, self.expr(node.test)
            else:
                target, source = self.target(node.target), self.expr(node.iter)
            body = self.block(node.body)
            yield "loop", target, source, body, self.block(node.orelse), frozenset(self.rebound[start:])
        elif isinstance(node, (ast.With, ast.AsyncWith)):
            items = [
                (self.expr(i.context_expr), i.optional_vars and self.target(i.optional_vars))
                for i in node.items
            ]
            yield "with", tuple(items), self.block(node.body)
        elif isinstance(node, ast.ClassDef):
            keywords = tuple([(keyword.arg, self.expr(keyword.value)) for keyword in node.keywords])
            bases, decorators = self.exprs(node.bases), self.exprs(node.decorator_list)
            yield "class", node.name, bases, keywords, decorators, self.block(node.body), node.lineno
        elif isinstance(node, ast.Match):
            yield "expr", self.expr(node.subject)
            yield from (("if", OPAQUE, self.block(case.body), ()) for case in node.cases)
        elif hasattr(node, "handlers"):
            handlers = tuple([(self.caught(h.type), h.name, self.block(h.body)) for h in node.handlers])
            yield "try", self.block(node.body), handlers, self.block(node.orelse), self.block(node.finalbody)
        elif type(node).__name__ == "TypeAlias":
            yield "assign", (self.target(node.name),), self.expr(node.value), None, node.lineno

    def caught(self, node: ast.expr | None) -> frozenset[str]:
        if node is None:
            return frozenset({"Exception"})
        return frozenset(map(spelling, self.exprs(node.elts if isinstance(node, ast.Tuple) else [node])))


def spelling(node: Node) -> str:
    """The last name in an expression: `c` for `a.b.c`, `a.b.c(...)` and `a.b.c[...]`."""
    while node[0] in ("call", "item"):
        node = node[1]
    return str(node[2] if node[0] == "attr" else node[1] if node[0] == "name" else "")
