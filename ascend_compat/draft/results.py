"""The action for a result that has changed its shape, from how vLLM rewrote its own `return`."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ascend_compat.check import Finding
from ascend_compat.declare.target import Target
from ascend_compat.draft.adapters import place_of
from ascend_compat.draft.code import Call, call, todo
from ascend_compat.draft.expressions import as_function, is_same, substituted
from ascend_compat.draft.rewrite import Code, Found, Rewrite, agreed
from ascend_compat.draft.upgrade import Trees

_RESULT = ast.Name("result")


def conversion(finding: Finding, trees: Trees) -> Call:
    """The plugin's own function gives the old shape to vLLM, or the plugin expects it of vLLM's."""
    target, patch = place_of(finding)
    rewrite = trees.rewrite if finding.replacement else trees.rewrite.reversed
    templates = list(_templates(finding.target, rewrite))
    functions = (as_function("reshaped", each, trees.new, {"result", "self"}) for each in templates)
    usable = agreed(each for each, function in zip(templates, functions, strict=True) if function)
    function = as_function("reshaped", usable, trees.new, {"result", "self"})
    if not function:
        return call("Adapt", target, result=todo("Convert the result."), once_imported=patch)
    if (
        finding.replacement
        and function.parameters == ["result"]
        and not _is_called_by_the_plugin(finding, trees)
    ):
        return call("Adapt", target, result=function, once_imported=patch)
    caller = "vllm" if finding.replacement else "vllm_ascend"
    return call("converted", target, function, caller=caller, once_imported=patch)


def _is_called_by_the_plugin(finding: Finding, trees: Trees) -> bool:
    name = Target.parse(str(finding.replacement)).parts[-1]
    return any(text.count(f"{name}(") > text.count(f"def {name}(") for text in trees.plugin.texts.values())


def _templates(target: str, rewrite: Rewrite) -> Iterator[Found]:
    """Yield each rewritten result, as an expression of the result that it replaces."""
    module, name = Target.parse(target).module, Target.parse(target).parts[-1]
    codes = [code for code in rewrite.source.functions_naming(name, near=module) if code.name == name]
    if name == "forward":  # its namesakes are seldom related
        codes = [code for code in codes if code.target == target]
    for code in codes:
        other = rewrite.counterpart(code)
        ours, theirs = _results(code), _results(other) if other else []
        for was, now in zip(ours, theirs, strict=False) if other and len(ours) == len(theirs) else ():
            template = _in_terms_of(was, now)
            if other and any(is_same(node, _RESULT) for node in ast.walk(template)) and not is_same(was, now):
                yield Found(template, other.module)


def _results(code: Code) -> list[ast.expr]:
    returns = (node for node in code.nodes() if isinstance(node, ast.Return))
    return [node.value for node in sorted(returns, key=lambda node: node.lineno) if node.value]


def _in_terms_of(was: ast.expr, now: ast.expr) -> ast.expr:
    items = was.elts if isinstance(was, ast.Tuple) else []

    def part(node: ast.expr) -> ast.expr | None:
        places = [place for place, item in enumerate(items) if is_same(node, item)]
        if len(places) == 1 and not isinstance(node, ast.Constant):
            return ast.Subscript(_RESULT, ast.Constant(places[0]))
        return _RESULT if is_same(node, was) else None

    return substituted(now, part)
