"""Lists vLLM's HTTP routes, and finds the worker methods that one of them calls by name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ascend_compat.check.infer.definitions import Class, Function, functions_in
from ascend_compat.check.infer.program import Program
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import spelling, text_of

_DECORATED = re.compile(
    r"""@\w+\.(?:get|post|put|patch|delete|api_route|websocket)\(\s*["'](/[^"']*)["'].*?\bdef (\w+)""",
    re.DOTALL,
)
_ADDED = re.compile(r"""add_api_(?:websocket_)?route\(\s*["'](/[^"']*)["'],\s*(\w+)""")
_ENGINE = re.compile(r"\.v1\.(engine|executor)\.")


def routes(program: Program) -> dict[str, str]:
    """Return each route's handler as "module:function", by its path."""
    found = {}
    for module in sorted(
        {*program.search.mentioning("fastapi"), *program.search.mentioning("add_api_route")}
    ):
        text = program.vllm.text(module).decode(errors="replace")
        for path, handler in _DECORATED.findall(text) + _ADDED.findall(text):
            found[path] = f"{module}:{handler}"
    return found


def worker_calls(handler: str, old: Program, new: Program) -> Iterator[tuple[str, Function]]:
    """Yield the name of each worker method that a handler leads to, with the function that sends it.

    A call passes through the engine's layers under one name, so only that name and new methods are followed.
    """
    module, _, name = handler.partition(":")
    home = new.module(module)
    first = new.find(handler)
    # A handler may be defined inside the function that attaches it.
    reached = [first] if isinstance(first, Function) else list(functions_in(home, [name])) if home else []
    for function in reached:
        for call in function.calls:
            sent = next(
                map(text_of, [*call.args[:1], *(v for k, v in call.named.items() if k == "method")]), None
            )
            if sent and "rpc" in spelling(call):
                yield sent, function
            elif call.receiver:
                called = sent if sent and "call_utility" in spelling(call) else spelling(call)
                passed_on = function.module is home or called.removesuffix("_async") in function.name
                for method in _engine_methods(new, called):
                    if method not in reached and (passed_on or _is_new(method, old)):
                        reached.append(method)


def _engine_methods(program: Program, name: str) -> Iterator[Function]:
    for module in filter(_ENGINE.search, program.search.mentioning(name)):
        if f"def {name}(".encode() in program.vllm.text(module) and (home := program.module(module)):
            classes = (home.get(each) for each in home.names if nodes.is_class(home.statement_of(each)))
            yield from (each for cls in classes if isinstance(cls, Class) and (each := cls.method(name)))


def _is_new(method: Function, old: Program) -> bool:
    return old.find(method.target) is None
