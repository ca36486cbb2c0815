"""A shim uses vLLM and the plugin too, and breaks like any other code when they change."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ascend_compat.check.compare.binding import takes, wrappers
from ascend_compat.check.finding import BreakKind, Finding
from ascend_compat.check.infer.definitions import Class, Function
from ascend_compat.check.infer.scopes import Module
from ascend_compat.check.syntax.nodes import Kind
from ascend_compat.check.syntax.reduce import parse
from ascend_compat.check.syntax.signature import Arguments, Signature
from ascend_compat.check.usage.usage import Usage
from ascend_compat.declare.actions import Action, Adapt, Moved, Omit, Refuse, Renamed, Supply, Wrap
from ascend_compat.declare.target import Target
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.locate import read_text

_Break = tuple[BreakKind, str, str | None, int, str]  # with the target, the member, the line and the message
_GUARDS = (ast.If, ast.Try, ast.IfExp)


def find(shims: Sequence[Entry], usage: Usage) -> Iterator[Finding]:
    reader = _Reader(shims, usage)
    for entry in shims:
        for kind, target, member, line, message in reader.breaks(entry) if entry.file else ():
            assert entry.file
            place = Path("shims", entry.file.parent.name, entry.file.name)
            yield Finding(
                kind=kind,
                target=target,
                member=member,
                file=place.as_posix() if entry.built_in else str(entry.file),
                line=line,
                site=".".join(place.with_suffix("").parts),
                message=f"The shim {entry.id} {message}.",
            )


class _Reader:
    def __init__(self, shims: Sequence[Entry], usage: Usage) -> None:
        self._usage, self._program = usage, usage.program
        self._actions = [action for entry in shims for action in entry.shim.actions]
        self._made = {
            each.target for each in self._actions if isinstance(each, (Moved, Supply, Renamed, Refuse))
        }
        self._omitted = {each.module for each in self._actions if isinstance(each, Omit)}
        self._texts = {entry.id: read_text(entry.file) for entry in shims if entry.file}
        # A shim gives an object a member by assigning or defining it, or by naming it in a string.
        given = r"""(?:def |\.(?=\w+ ?[:=][^=]))(\w+)|(\w+)["']|\n +(\w+)(?::| =) |(\w+)="""
        self._own_words = {"".join(each) for text in self._texts.values() for each in re.findall(given, text)}

    def breaks(self, entry: Entry) -> Iterator[_Break]:
        text = self._texts[entry.id]
        for action in entry.shim.actions:
            if action.trigger not in self._omitted and (misfit := self._misfit(action)):
                line = (
                    text[: text.find(action.target.rpartition(".")[2], text.find("SHIM ="))].count("\n") + 1
                )
                yield "behaviour", action.target, None, line, f"does not fit `{action.target}`: {misfit}"
        tree = parse(text)
        for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            yield from self._in_function(function)

    def _misfit(self, action: Action) -> str | None:
        """Return why applying the action would fail. What a patch has put in its place is not known."""
        module, path = Target.parse(action.target)
        if isinstance(action, Moved) and not path:
            return "the module is still there" if module in self._program.vllm.files else None
        holder, _, name = path.rpartition(".")
        owner = self._program.find(f"{module}:{holder}" if holder else module)
        if not isinstance(owner, (Module, Class)) or action.once_imported or not name:
            return None
        if isinstance(action, (Moved, Supply, Renamed)):
            return f"`{name}` is already there" if _surely_has(owner, name) else None
        if not isinstance(action, (Adapt, Wrap)) or action.target in self._made:
            return None
        has = owner.has(name) if isinstance(owner, Module) else not owner.closed or bool(owner.owner_of(name))
        if has is False and not name.startswith("__") and not self._usage.injects([owner], name):
            return f"there is no `{name}`"
        function = self._program.find(action.target)
        is_alone = sum(each.target == action.target for each in self._actions) == 1
        if not isinstance(function, Function) or not is_alone or function.is_property:
            return None
        if isinstance(action, Wrap) and not holder and function.module.name != module:
            return None  # under another module's name for it, the wrapper gets only that module's calls
        return _unsuited(action, function.called_signature)

    def _in_function(self, function: ast.FunctionDef) -> Iterator[_Break]:
        """Code under a condition is left out, since a shim may serve several releases."""
        plain = [node for each in function.body if not isinstance(each, _GUARDS) for node in ast.walk(each)]
        imported: dict[str, str] = {}
        for node in plain:
            if isinstance(node, ast.ImportFrom) and self._program.tree_of(node.module or ""):
                for alias in node.names:
                    imported[alias.asname or alias.name] = target = f"{node.module}:{alias.name}"
                    if self._is_missing(target):
                        yield "name-missing", target, None, node.lineno, f"imports `{target}`, which is gone"
            elif isinstance(node, ast.Call) and (target := imported.get(ast.unparse(node.func), "")):
                for name in self._unbound(node, target):
                    message = f"calls `{Target.parse(target).path}` with arguments that do not bind"
                    yield "call-signature", target, name, node.lineno, message
        for node in ast.walk(function):
            if isinstance(node, ast.Attribute) and type(node.ctx) is ast.Load and self._is_nowhere(node):
                message = f"reads `{node.attr}`, which neither vLLM nor the plugin has"
                yield "attribute-missing", self._program.vllm.package, node.attr, node.lineno, message

    def _is_missing(self, target: str) -> bool:
        module, name = Target.parse(target)
        home = self._program.module(module)
        is_served = target in self._made or any(f"{module}.".startswith(f"{each}.") for each in self._made)
        return not is_served and (
            home is None or (home.has(name) is False and name not in self._usage.patches)
        )

    def _unbound(self, call: ast.Call, target: str) -> list[str]:
        callee = self._program.find(target)
        signature = callee.signature if isinstance(callee, Function) and not callee.decorators else None
        if isinstance(callee, Class) and callee.constructor:
            signature = callee.constructor.signature
        if not signature or any(each.target.startswith(target) for each in self._actions):
            return []
        keywords = tuple(each.arg for each in call.keywords if each.arg)
        star = any(isinstance(each, ast.Starred) for each in call.args)
        arguments = Arguments(len(call.args) - star, keywords, star, len(keywords) < len(call.keywords))
        return [each.name for each in signature.mismatches(arguments)][:1]

    def _is_nowhere(self, node: ast.Attribute) -> bool:
        """Only names of several words are telling, and only on objects of neither torch nor Python."""
        name, root = node.attr, re.split(r"\W", ast.unparse(node.value))[0]
        if "_" not in name.strip("_") or name in self._own_words or root in _LIBRARIES:
            return False
        return not (self._program.search.frequency(name) or self._program.plugin_search.frequency(name))


_LIBRARIES = ("torch", "torch_npu", "inspect", "functools", "itertools", "dataclasses", "os", "sys", "np")


def _surely_has(owner: Module | Class, name: str) -> bool:
    """Return whether a statement that always runs binds the name, to something that is not abstract."""
    bindings = [each for each in owner.names.get(name, ()) if each.node in owner.body]
    method = owner.method(name) if isinstance(owner, Class) else None
    is_abstract = method and "abstractmethod" in method.decorators
    is_field = isinstance(owner, Class) and owner.record_options is not None and name in owner.fields
    return any(not each.declared_only for each in bindings) and not (is_abstract or is_field)


def _unsuited(action: Adapt | Wrap, signature: Signature) -> str | None:
    """Return why the action cannot work with these parameters."""
    if isinstance(action, Wrap):
        by_position = [name for name in signature.required if name in signature.positional]
        rest = tuple(name for name in signature.required if name not in by_position)
        calls = (
            Arguments(len(by_position), rest, double_star=True),
            Arguments(0, tuple(signature.required), double_star=True),
        )
        for function, leading in wrappers(action):
            if not any(takes(function, leading, call) for call in calls):
                return f"its `{function.__name__}` does not take the arguments {signature}"
        return None
    for name in (*action.rename, *action.drop):
        if name in signature.named and name not in action.rename.values():
            return f"it already takes `{name}`"
    sent = [name for name in (*action.convert, *(action.order or ())) if name not in action.drop]
    for name in (*action.rename.values(), *action.default, *(action.rename.get(each, each) for each in sent)):
        if name not in (*signature.named, "self", "cls") and not signature.takes(Kind.VAR_KEYWORD):
            return f"it takes no `{name}`"
    return None
