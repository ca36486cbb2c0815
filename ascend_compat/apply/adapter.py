"""Signature adapters."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any

from ascend_compat.apply.functions import CALL, Body, replace
from ascend_compat.apply.journal import family
from ascend_compat.apply.step import Step
from ascend_compat.declare.actions import Adapt
from ascend_compat.errors import UnsupportedError


def adapt(step: Step, action: Adapt) -> None:
    owner, name = step.owner()

    def write(body: Body) -> None:
        _check(step, action, body)
        _write(step, action, body)

    replace(step, owner, name, write)
    if name == "__init__" and dataclasses.is_dataclass(owner) and isinstance(owner, type):
        step.follow_up = _subclass_adapter(step, action, owner)
        step.follow_up()


def _subclass_adapter(step: Step, action: Adapt, base: type) -> Callable[[], None]:
    """A dataclass's subclasses generate constructors of their own, which never call the base's."""
    done = {base}

    def write(body: Body) -> None:
        own = body.parameters  # a subclass may declare the old field itself
        rename = {old: new for old, new in action.rename.items() if old not in own}
        drop = {name: off for name, off in action.drop.items() if name not in own}
        convert = {
            name: how for name, how in action.convert.items() if name in rename or name not in action.rename
        }
        added = [name for name in body.positional[1:] if name not in base.__dataclass_fields__]  # type: ignore[attr-defined]
        order = action.order and [*action.order, *(name for name in added if name not in action.order)]
        if rename or drop or convert or order or action.default:
            _write(
                step,
                dataclasses.replace(action, rename=rename, drop=drop, convert=convert, order=order),
                body,
            )
        else:
            body.lines.append(f"return {CALL}")

    def adapt_new_subclasses() -> None:
        for cls in family(base):
            if cls not in done and {"__dataclass_fields__", "__init__"} <= vars(cls).keys():
                done.add(cls)
                replace(step, cls, "__init__", write)

    return adapt_new_subclasses


def _check(step: Step, action: Adapt, body: Body) -> None:
    parameters = body.parameters
    for name in (*action.rename, *action.drop):
        if name in parameters and name not in action.rename.values():
            raise step.mismatch(f"it already takes {name}")
    if not any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
        sent = [name for name in (*action.convert, *(action.order or ())) if name not in action.drop]
        for name in (*action.rename.values(), *action.default, *(action.rename.get(n, n) for n in sent)):
            if name not in parameters:
                raise step.mismatch(f"it takes no {name}")


def _write(step: Step, action: Adapt, body: Body) -> None:
    add = body.lines.append
    positional = body.positional
    if action.order is not None:
        order = list(action.order)
        if positional[:1] in (["self"], ["cls"]) and order[:1] != positional[:1]:
            order.insert(0, positional[0])
        # Arguments stay positional as far as both sides agree, and become keywords from there.
        agreed = next((i for i, name in enumerate(order) if positional[i : i + 1] != [name]), len(order))
        positional = order[:agreed]
        too_many = body.name(f"too many arguments for {action.path}")
        add(f"if len(args) > {agreed}:")
        add(f"    if len(args) > {len(order)}: raise TypeError({too_many})")
        for index, name in enumerate(order[agreed:], agreed):
            add(f"    if len(args) > {index}:")
            add(f"        if {name!r} in kwargs: raise TypeError({_twice(body, name)})")
            add(f"        kwargs[{name!r}] = args[{index}]")
        add(f"    args = args[:{agreed}]")

    for name, off in action.drop.items():
        feature = f"{action.feature} ({name})" if action.feature else f"The argument {name} of {action.path}"
        add(f"if {name!r} in kwargs and {_is_on(body, f'kwargs.pop({name!r})', off)}:")
        add(f"    raise {body.name(UnsupportedError)}({body.name(step.refusal(feature))})")
    for name, function in action.convert.items():
        convert = body.name(function)
        add(f"if {name!r} in kwargs: kwargs[{name!r}] = {convert}(kwargs[{name!r}])")
        if name in positional:
            at = positional.index(name)
            add(f"elif len(args) > {at}: args = (*args[:{at}], {convert}(args[{at}]), *args[{at + 1}:])")
    for old, new in action.rename.items():
        add(f"if {old!r} in kwargs:")
        add(f"    if {new!r} in kwargs: raise TypeError({_twice(body, new)})")
        add(f"    kwargs[{new!r}] = kwargs.pop({old!r})")
    for name, value in action.default.items():
        by_position = f" and len(args) <= {positional.index(name)}" if name in positional else ""
        add(f"if {name!r} not in kwargs{by_position}: kwargs[{name!r}] = {body.name(value)}")
    call = body.awaiting + CALL
    add(f"return {body.name(action.result)}({call})" if action.result else f"return {call}")


def _is_on(body: Body, value: str, off: Any) -> str:
    if callable(off):
        return f"not {body.name(off)}({value})"
    return f"{value} is not None" if off is None else f"{value} != {body.name(off)}"


def _twice(body: Body, name: str) -> str:
    return body.name(f"got multiple values for argument {name!r}")
