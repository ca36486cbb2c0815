"""The actions that a change's findings call for. Whatever needs judgement is a `todo`."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from ascend_compat.check import Finding
from ascend_compat.declare.target import Target
from ascend_compat.draft import members
from ascend_compat.draft.adapters import adapters
from ascend_compat.draft.code import Call, Function, call, todo
from ascend_compat.draft.names import relocations
from ascend_compat.draft.results import conversion
from ascend_compat.draft.upgrade import Trees


def actions(findings: Sequence[Finding], trees: Trees) -> list[Call]:
    moved = [finding for finding in findings if is_move(finding)]
    adapted = [finding for finding in findings if finding.crossing]
    made = [*relocations(moved, trees), *adapters(adapted, trees)]
    made += [_repair(finding, trees) for finding in findings if finding not in moved + adapted]
    return [action for place, action in enumerate(made) if action not in made[:place]]


def is_move(finding: Finding) -> bool:
    """Of a module, or of a name that the plugin imports, reads or patches there."""
    return finding.kind in ("module-missing", "name-missing") or bool(finding.moves)


def _repair(finding: Finding, trees: Trees) -> Call:
    kind = finding.kind
    if kind == "return-shape":
        return conversion(finding, trees)
    if kind == "call-signature":  # of a dataclass that cannot be defined
        return call("KeywordOnly", finding.target)
    if kind == "init-attribute":
        return members.added(finding, trees)
    if kind == "attribute-missing" and finding.replacement:
        own = f"{finding.replacement}.{finding.member}"
        return call("Supply", own, todo("Implement it as vLLM's class does, or use Refuse."))
    if kind == "attribute-missing":
        return members.removed(finding, trees)
    if kind == "registered-twice":
        return _plugins_entry_wins(finding, trees)
    if finding.lacking:
        return _on_the_npu(finding, trees)
    if kind == "behaviour" and finding.replacement and finding.member and finding.old_signature:
        return members.no_longer_called(finding, trees)
    if kind == "abstract-method" or (kind == "behaviour" and finding.replacement and finding.member):
        return members.abstract(finding, trees)
    return todo("Which actions keep the plugin's meaning?")


def _on_the_npu(finding: Finding, trees: Trees) -> Call:
    """vLLM asks `torch.accelerator` what it asked CUDA or the platform, whose names `torch.npu` has too."""
    lacking = Target.parse(str(finding.lacking))
    users = trees.new.functions_naming(lacking.dotted, near=Target.parse(finding.target).module)
    uses = trees.rewrite.reversed.uses(users, lambda node: ast.unparse(node) == lacking.dotted)
    earlier = (ast.unparse(use.replacement).rpartition(".") for use in uses if use.replacement)
    names = {name for holder, _, name in earlier if holder in ("torch.cuda", "current_platform")}
    if lacking.module != "torch.accelerator" or len(names) != 1:
        return todo(f"What shall an NPU do in place of {lacking.dotted}?")
    (name,) = names
    body = ["import torch", "", f"return torch.npu.{name}(*args, **kwargs)"]
    function = Function(f"{name}_on_the_npu", ["original", "*args", "**kwargs"], body)
    return call("Wrap", finding.lacking, around=function, once_imported="vllm_ascend.patch.platform")


def _plugins_entry_wins(finding: Finding, trees: Trees) -> Call:
    """As on the native pair. The test for a duplicate shows where vLLM keeps its entries."""
    code = trees.new.function(finding.target)
    for node in code.nodes() if code else ():
        match node:
            case ast.Compare(left=ast.Name(id=key), ops=[ast.In()], comparators=[table]) if (
                code and key in code.parameters
            ):
                root = ast.unparse(table).partition(".")[0]
                imports = [] if root in code.parameters else [f"from {code.module} import {root}", ""]
                body = [f'if {key} == "{finding.member}":', f"    {ast.unparse(table)}.pop({key}, None)"]
                leading = code.parameters[: code.parameters.index(key) + 1]
                function = Function("forget_vllms", [*leading, "*args", "**kwargs"], [*imports, *body])
                return call("Wrap", finding.target, before=function)
    return todo("Whose entry shall have the name?")
