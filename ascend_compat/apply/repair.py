"""Adds members and names in place, so that existing subclasses and instances get them too."""

from __future__ import annotations

import dataclasses
import inspect
from copy import copy
from functools import cached_property
from types import FunctionType
from typing import Any, NoReturn

from ascend_compat.apply.functions import CALL, Body, replace
from ascend_compat.apply.patchers import delete
from ascend_compat.apply.relocation import compute
from ascend_compat.apply.step import Step
from ascend_compat.declare.actions import KeywordOnly, Refuse, Renamed, Supply
from ascend_compat.errors import UnsupportedError


def _vacancy(step: Step) -> tuple[Any, str]:
    owner, name = step.owner()
    if name in vars(owner) and not getattr(vars(owner)[name], "__isabstractmethod__", False):
        raise step.mismatch(f"{name} is already there")
    return owner, name


def supply(step: Step, action: Supply) -> None:
    owner, name = _vacancy(step)
    build = action.build
    if build and action.per_instance:
        member = cached_property(lambda instance: build())
        member.__set_name__(owner, name)
        step.set(owner, name, member)
        return
    if build is None or isinstance(owner, type):
        step.set(owner, name, build() if build else action.value)
        if action.as_field:
            _add_field(step, owner, name)
        return

    # Built on first use, since what it imports may itself be waiting for this module.
    def read(_: object) -> Any:
        if name not in vars(owner):
            step.set(owner, name, build())
        return vars(owner)[name]

    def write(_: object, value: Any) -> None:
        step.set(owner, name, value)

    def remove(_: object) -> None:
        vars(owner).pop(name, None)  # the next read builds it again

    compute(step, owner, name, property(read, write, remove))


def _add_field(step: Step, owner: Any, name: str) -> None:
    if "__dataclass_fields__" not in vars(owner):
        raise step.mismatch(f"{owner.__name__} is not a dataclass")
    default = vars(owner)[name]
    model = dataclasses.make_dataclass(
        "model", [(name, Any, dataclasses.field(default=default))], kw_only=True
    )
    step.set(
        owner, "__dataclass_fields__", {**owner.__dataclass_fields__, name: dataclasses.fields(model)[0]}
    )

    def write(body: Body) -> None:
        value = f"kwargs.pop({name!r}, {body.name(default)})"
        body.lines += [f"object.__setattr__(args[0], {name!r}, {value})", f"return {CALL}"]

    replace(step, owner, "__init__", write)


def keyword_only(step: Step, action: KeywordOnly) -> None:
    """A subclass reads these records to make its constructor. The class's own is made already."""
    module, name = step.owner()
    cls = getattr(module, name, None)
    if not dataclasses.is_dataclass(cls):
        raise step.mismatch(f"{name} is not a dataclass")
    fields = {key: copy(field) for key, field in cls.__dataclass_fields__.items()}
    for field in fields.values():
        if field.default is not dataclasses.MISSING or field.default_factory is not dataclasses.MISSING:
            field.kw_only = True
    step.set(cls, "__dataclass_fields__", fields)


def rename(step: Step, action: Renamed) -> None:
    owner, name = _vacancy(step)
    *outer, leaf = action.to.split(".")

    def holder(instance: Any) -> Any:
        for part in outer:
            instance = getattr(instance, part)
        return instance

    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        return getattr(self, leaf)(*args, **kwargs)

    if not outer and isinstance(inspect.getattr_static(owner, leaf, None), FunctionType):
        method.__name__ = name  # a bound method is pickled as its instance and this name
        step.set(owner, name, method)
    else:
        member = property(
            lambda self: getattr(holder(self), leaf),
            lambda self, value: setattr(holder(self), leaf, value),
            lambda self: delete(holder(self), leaf),
        )
        step.set(owner, name, member)


def refuse(step: Step, action: Refuse) -> None:
    owner, name = step.owner()

    def write(body: Body) -> None:
        refused = body.name(refusing(step, "", action.feature))
        body.lines.append(f"if {body.name(action.only_if)}(*args, **kwargs): {refused}()")
        body.lines.append(f"return {body.awaiting}{CALL}")

    if action.only_if:
        replace(step, owner, name, write)
    elif isinstance(vars(owner).get(name), type):
        raise step.mismatch(f"{name} is a class; its constructor is {name}.__init__")
    else:
        step.set(owner, name, refusing(step, name, action.feature))


def refusing(step: Step, name: str, feature: str) -> Any:
    """What stands for `name`, and raises when it is called."""
    message = step.refusal(feature)

    def refused(*args: Any, **kwargs: Any) -> NoReturn:
        raise UnsupportedError(message)

    # A missing class must still be a class, to be subclassed and used in annotations.
    is_class = name.lstrip("_")[:1].isupper()
    return type(name, (), {"__new__": refused, "__module__": step.action.module}) if is_class else refused
