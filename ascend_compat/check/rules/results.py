"""A result changed its shape: one that the plugin takes from vLLM, or one that it gives."""

from __future__ import annotations

from collections.abc import Iterator

from ascend_compat.check.definitions import Function
from ascend_compat.check.finding import Finding
from ascend_compat.check.receivers import for_method
from ascend_compat.check.rules.calls import callee_of, patched_by
from ascend_compat.check.rules.overrides import overridden, own_methods
from ascend_compat.check.rules.patches import original_of
from ascend_compat.check.upgrade import Upgrade, short
from ascend_compat.check.uses import Call, Patch, Place
from ascend_compat.check.values import NONE, SOMETHING, Container, Either, Instance, Value, options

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


def shapes_of(function: Function) -> set[str]:
    """The shapes that a function may return, None aside unless it is the only one; empty if unknown."""
    if function.node.deferred or function.decorators & {"contextmanager"}:
        return set()
    annotation = function.node.returns
    literal = {
        f"a tuple of {len(n[2])}" if n[:2] == ("seq", "tuple") and all(i[0] != "star" for i in n[2]) else None
        for n in function.return_nodes
    }
    if len(literal) == 1 and None not in literal:  # annotations are sometimes stale
        return set(filter(None, literal))
    if annotation and annotation.removesuffix(" | None").rpartition(".")[2] in _SCALARS:
        return {"a single value"}
    if annotation == "None":
        return {"None"}
    if not annotation and not function.return_nodes:
        return {"None"} if function.body and function.body[-1][0] != "leave" else set()
    return _shapes(function.result) if annotation or None not in function.returned else set()


def _taken(upgrade: Upgrade) -> Iterator[Finding]:
    for use, before in upgrade.uses(Call):
        function, earlier = _function(use), before and _function(before)
        if not function or use.result == "ignored":
            continue
        if not isinstance(use.result, int) and (not earlier or earlier.node[3:6] == function.node[3:6]):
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
                old_signature=earlier
                and str(earlier.method_signature if earlier.owner else earlier.signature),
                new_signature=str(function.method_signature if function.owner else function.signature),
            )


def _function(use: Call) -> Function | None:
    found = callee_of(use)
    return found[0] if found and isinstance(found[0], Function) and found[0].name != "__init__" else None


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
            now=expected,
            old_signature=str(
                old_original.method_signature if old_original.owner else old_original.signature
            ),
            new_signature=str(original.method_signature if original.owner else original.signature),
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
        _shape(value) if node[0] in ("seq", "const", "call") else None
        for node, value in zip(code.return_nodes, code.returned, strict=True)
    }
    return set() if None in shapes else set(filter(None, shapes))
