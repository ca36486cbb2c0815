"""A result changed its shape: one that the plugin takes from vLLM, or one that it gives."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.compare.receivers import for_method
from ascend_compat.check.compare.upgrade import Upgrade, short
from ascend_compat.check.finding import Finding
from ascend_compat.check.infer.definitions import Function, Instance
from ascend_compat.check.infer.values import NONE, SOMETHING, Container, Either, Value, options
from ascend_compat.check.rules.calls import callee_of, patched_by
from ascend_compat.check.rules.overrides import overridden, own_methods
from ascend_compat.check.rules.patches import original_of
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import Expr
from ascend_compat.check.usage.uses import Call, Patch, Place

_SCALARS = {"int", "bool", "float", "str", "Tensor"}


def find(upgrade: Upgrade) -> Iterator[Finding]:
    yield from _taken(upgrade)
    for cls in upgrade.new.concrete:
        if old := upgrade.old_class(cls):
            for name, code in own_methods(cls).items():
                place = upgrade.new.place_of(code)
                yield from _given(
                    upgrade,
                    place,
                    (code, overridden(cls, name)),
                    (old.resolve_method(name), overridden(old, name)),
                )
    for patch, before in upgrade.uses(Patch):
        if before and not patch.owner.module.in_plugin:
            yield from _given(
                upgrade, patch.place, (patch.value, original_of(patch)), (before.value, original_of(before))
            )


def _shape(value: Value) -> str | None:
    """A description that two results share if the same code can take them apart."""
    if isinstance(value, Container):
        if value.items:
            return f"a tuple of {len(value.items)}"
        inner = _shapes(value.element)
        if value.type in ("list", "iterable") and len(inner) == 1:
            return f"a sequence with {inner.pop()} for each item"
        return {"dict": "a mapping", "mapping": "a mapping"}.get(value.type)
    if isinstance(value, Instance):
        return (
            f"a tuple of {len(value.cls.fields)}" if "NamedTuple" in value.cls.foreign_bases else "an object"
        )
    return "None" if value == NONE else None


def _is_tuple(shape: str) -> bool:
    return shape.startswith("a tuple")


def _shapes(value: Value) -> set[str]:
    if isinstance(value, Either) and SOMETHING in value.options:
        return set()
    found = {_shape(option) for option in options(value)}
    return set() if None in found else set(filter(None, found))


def _written_shape(node: Expr) -> str | None:
    if type(node) is nodes.Display and node.kind == "tuple" and not node.is_starred:
        return f"a tuple of {len(node.items)}"
    return None


def shapes_of(function: Function) -> set[str]:
    """The shapes that a function may return, None aside unless it is the only one; empty if unknown."""
    if function.node.deferred or function.decorators & {"contextmanager"}:
        return set()
    annotation = function.node.returns
    literal = set(map(_written_shape, function.return_nodes))
    if len(literal) == 1 and None not in literal:  # annotations are sometimes stale
        return set(filter(None, literal))
    if annotation and annotation.removesuffix(" | None").rpartition(".")[2] in _SCALARS:
        return {"a single value"}
    if annotation == "None":
        return {"None"}
    if not annotation and not function.return_nodes:
        return {"None"} if function.body and type(function.body[-1]) is not nodes.Leave else set()
    return _shapes(function.result) if annotation or None not in function.returned else set()


def _taken(upgrade: Upgrade) -> Iterator[Finding]:
    for use, before in upgrade.uses(Call):
        function, earlier = _function(use), before and _function(before)
        if not function or use.result == "ignored":
            continue
        if not isinstance(use.result, int) and (
            not earlier or (earlier.line, earlier.written) == (function.line, function.written)
        ):
            continue
        now, was = shapes_of(function), shapes_of(earlier) if earlier else set()
        if isinstance(use.result, int):
            wanted = f"a tuple of {use.result}"
            fixed = all(_is_tuple(shape) or shape == "None" for shape in now)
            broken = wanted not in now and (wanted in was or (fixed and not earlier))
            need = f"the plugin unpacks {use.result} values"
        else:
            broken = bool(was) and was != {"None"} and now.isdisjoint(was) and use.result != "returned"
            broken = (broken and any(map(_is_tuple, now)) != any(map(_is_tuple, was))) or (
                broken and now == {"None"}
            )
            broken = broken and not (now == {"None"} and use.place.unit.scope.name == function.name)
            need = f"the plugin uses it as {' or '.join(sorted(was))}"
        if now and broken and not patched_by(upgrade.new, use, function):
            yield upgrade.finding(
                "return-shape",
                use.place,
                function.target,
                None,
                f"`{short(function)}` returns {' or '.join(sorted(now))}, and {need}.",
                now=" or ".join(sorted(now)),
                old_signature=earlier and str(earlier.called_signature),
                new_signature=str(function.called_signature),
            )


def _function(use: Call) -> Function | None:
    found = callee_of(use)
    called = found and found.definition
    return called if isinstance(called, Function) and called.name != "__init__" else None


def _given(
    upgrade: Upgrade, place: Place, new: tuple[Value, Value], old: tuple[Value, Value]
) -> Iterator[Finding]:
    (code, original), (old_code, old_original) = new, old
    if not (
        isinstance(code, Function) and isinstance(original, Function) and isinstance(old_original, Function)
    ):
        return
    if not isinstance(old_code, Function) or not code.module.in_plugin or code.name.endswith("init__"):
        return
    wanted, was = shapes_of(original), shapes_of(old_original)
    if not wanted or not was or not wanted.isdisjoint(was) or code.calls_to(original):
        return
    given = _actual_shapes(code)
    if not given and code.node.returns != old_original.node.returns:
        given = shapes_of(code)
    # With nothing known of its result, code that suited the old shape still gives it. None would be known.
    same_code = was != {"None"} and _same_branches(upgrade, code, old_code)
    owner = code.owner if code.owner and original.owner in code.owner.mro else original.owner
    called = not owner or for_method(upgrade.new, owner, original, code, original.name).is_called(upgrade.new)
    if called and given.isdisjoint(wanted) and (given or same_code) and wanted != {"None"}:
        expected = " or ".join(sorted(wanted))
        named = original.node.returns and f" (`{original.node.returns}`)"
        inner = original.result.element if isinstance(original.result, Container) else original.result
        fields = ", ".join(list(inner.cls.fields)[:6]) if isinstance(inner, Instance) else ""
        yield upgrade.finding(
            "return-shape",
            place,
            original.target,
            None,
            f"vLLM expects `{short(original)}` to return {expected}"
            f"{named or ''}{fields and f' with {fields}'}, "
            f"and the plugin's `{short(code)}` returns {' or '.join(sorted(given or was))}.",
            annotation=original.node.returns,
            now=expected,
            old_signature=str(old_original.called_signature),
            new_signature=str(original.called_signature),
            replacement=code.target,
            fatal=False,
        )


def _same_branches(upgrade: Upgrade, code: Function, old_code: Function) -> bool:
    now, was = upgrade.new.unit_of.get(code), upgrade.old and upgrade.old.unit_of.get(old_code)
    gated = now and was and now.skipped != was.skipped
    return not gated and code.line == old_code.line and code.return_nodes == old_code.return_nodes


def _actual_shapes(code: Function) -> set[str]:
    """Judged by the `return` statements alone: the plugin's annotations name vLLM's types, old or new."""
    if not code.return_nodes:
        return {"None"}
    shapes = {
        _shape(value) if isinstance(node, (nodes.Display, nodes.Constant, nodes.Call)) else None
        for node, value in zip(code.return_nodes, code.returned, strict=True)
    }
    return set() if None in shapes else set(filter(None, shapes))
