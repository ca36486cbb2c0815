"""Lists what one vLLM lets a user set: flags, config fields, variables and request fields."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ascend_compat.check.addition import AdditionKind
from ascend_compat.check.additions.flow import Field, Holder, Variable
from ascend_compat.check.conventions import (
    BEAM_SEARCH,
    ENGINE_ARGUMENTS,
    ENGINE_REQUESTS,
    SERVER_ARGUMENTS,
    VARIABLES,
    WHOLE_CONFIG,
    is_config,
)
from ascend_compat.check.infer.definitions import Class
from ascend_compat.check.infer.program import Program
from ascend_compat.check.syntax import nodes
from ascend_compat.declare import subjects
from ascend_compat.declare.target import Target

_SPELLINGS = re.compile(r"""add_argument\(((?:\s*["']-[\w-]+["'],?)+)""")
_FILLED_IN = (
    "ModelConfig",
    "ParallelConfig",
)  # inside another config, as for a draft model, vLLM makes these
_SERVER_MODULES = (".arg_utils", ".cli_args", ".cli.serve")


class Setting(NamedTuple):
    kind: AdditionKind
    name: str
    symbol: str
    subject: subjects.Subject
    holder: Holder
    """Where vLLM keeps the value."""
    parent: str | None = None
    """The name of the setting that this is a part of."""


def new_settings(old: Program, new: Program) -> list[Setting]:
    """Return the settings of `new` that `old` lacks, each after the setting that it is a part of."""
    known = {each.name for each in (*_options(old), *_variables(old))}
    found = {each.name: each for each in (*_options(new), *_variables(new)) if each.name not in known}
    return [*found.values(), *_new_request_fields(old, new)]


def _class(program: Program, name: str) -> Class | None:
    found = (program.find(f"{module}:{name}") for module in program.search.defining(name))
    return next((each for each in found if isinstance(each, Class)), None)


def _fields(cls: Class) -> dict[str, Class]:
    """Return the public fields that its constructor takes, each with the class that declares it."""
    found = {}
    for base in reversed(cls.mro):
        for name, (first, *_) in base.names.items():
            if not first.annotation or name.startswith("_") or re.match("ClassVar|InitVar", first.annotation):
                continue
            if type(first.assigned) is not nodes.Call or first.assigned.named.get("init") != nodes.FALSE:
                found[name] = base
    return found


def _parts(cls: Class, name: str) -> Iterator[Class]:
    """Yield the classes with fields that a field's annotation names, also through an alias of a union."""
    words = re.findall(r"\b[A-Z]\w+", cls.names[name][0].annotation or "")
    for word in words:
        value = cls.module.get(word) if word in cls.module.names else None
        if isinstance(value, Class):
            if _fields(value):
                yield value
        elif alias := cls.module.program.alias(cls.module, word):
            named = (each.id for each in nodes.descend([alias.value]) if type(each) is nodes.Name)
            yield from (each for each in map(alias.module.get, named) if isinstance(each, Class))


def _configs(cls: Class, name: str) -> list[Class]:
    """Return the parts of a field that a user fills in, as opposed to objects such as a data type."""
    return [part for part in _parts(cls, name) if is_config(part.module.name) or part.name.endswith("Config")]


def _symbol(cls: Class, name: str) -> str:
    return f"{Target.parse(cls.target).dotted}.{name}"


def _options(program: Program) -> Iterator[Setting]:
    engine, server = _class(program, ENGINE_ARGUMENTS), _class(program, SERVER_ARGUMENTS)
    configs = [whole] if (whole := _class(program, WHOLE_CONFIG)) else []
    homes: dict[str, list[Class]] = {}
    for config in configs:
        for name, owner in _fields(config).items():
            homes.setdefault(name, []).append(owner)
            configs += [part for part in _configs(owner, name) if part not in configs]
    arguments = _fields(engine) if engine else {}
    for name, owner in arguments.items():
        # An argument's default names the config class that it is copied to, which settles a common name.
        default = owner.names[name][0].assigned
        named = {each.id for each in nodes.descend([default] if default else []) if type(each) is nodes.Name}
        home = max(homes.get(name, [owner]), key=lambda each: each.name in named)
        yield from _option(name, home, ())
    for name, owner in _fields(server).items() if server else ():
        yield from _option(name, owner, ())
    declared = {*arguments, *(_fields(server) if server else ())}
    for module, name in _parsed_flags(program):
        if name not in declared:
            option = subjects.Option(name)
            yield Setting("flag", option.name, f"{module}.{name}", option, Field(name, None))


def _parsed_flags(program: Program) -> Iterator[tuple[str, str]]:
    """Yield the module and the name of each long flag that a parser is given, other spellings included."""
    for module in program.search.mentioning("add_argument"):
        if module.endswith(_SERVER_MODULES):
            spellings = " ".join(_SPELLINGS.findall(program.vllm.text(module).decode(errors="replace")))
            yield from ((module, flag.replace("-", "_")) for flag in re.findall(r"--(\w[\w-]*)", spellings))


def _option(path: str, owner: Class, outer: tuple[Class, ...]) -> Iterator[Setting]:
    """Yield a flag or a config field, and then the fields inside it."""
    above, _, name = path.rpartition(".")
    inner = {
        field: home
        for part in _configs(owner, name)
        if part not in outer and not (outer and part.name in _FILLED_IN)
        for field, home in _fields(part).items()
    }
    option = subjects.Option(path)
    kept_as = "args" if owner.name.endswith(SERVER_ARGUMENTS) else above.rpartition(".")[2] or None
    holder = Field(name, owner, kept_as, frozenset(inner))
    parent = subjects.Option(above).name if above else None
    yield Setting(
        "config-field" if above else "flag", option.name, _symbol(owner, name), option, holder, parent
    )
    for field, home in inner.items():
        yield from _option(f"{path}.{field}", home, (*outer, owner))


def _variables(program: Program) -> Iterator[Setting]:
    for module in filter(None, map(program.module, program.search.defining(VARIABLES))):
        table = module.names[VARIABLES][0].assigned
        for entry in table.entries if type(table) is nodes.Dict else ():
            if name := nodes.text_of(entry.key):
                yield Setting(
                    "variable",
                    name,
                    f"{module.name}.{name}",
                    subjects.Variable(name),
                    Variable(name, module.name),
                )


def _requests(program: Program) -> list[Class]:
    """Return the classes that describe a request, and those that describe a part of one."""
    found = [cls for name in (*ENGINE_REQUESTS, BEAM_SEARCH) if (cls := _class(program, name))]
    for name in program.vllm.files:
        if ".entrypoints." in name and name.endswith("protocol") and (module := program.module(name)):
            wanted = [each for each in module.names if each.endswith(("Request", "Update"))]
            defined = (module.get(each) for each in wanted if nodes.is_class(module.statement_of(each)))
            found += [each for each in defined if isinstance(each, Class)]
    for cls in found:
        for name, owner in _fields(cls).items():
            found += [part for part in dict.fromkeys(_parts(owner, name)) if part not in found]
    return found


def _new_request_fields(old: Program, new: Program) -> Iterator[Setting]:
    """A field counts once, under the class that declares it, and only if some request lacked it before."""
    accepted = {(cls.name, name) for cls in _requests(old) for name in _fields(cls)}
    found = {
        f"{owner.name}.{name}": (owner, name)
        for cls in _requests(new)
        for name, owner in _fields(cls).items()
        if (cls.name, name) not in accepted and not _had(old, owner, name)
    }
    for label, (owner, name) in found.items():
        # A launch sees a request only as these. The server's fields that reach a worker are copied into them.
        seen = owner.name in ENGINE_REQUESTS
        subject = subjects.RequestField(name) if seen else subjects.Described(label)
        yield Setting("request-field", label, _symbol(owner, name), subject, Field(name, owner))


def _had(old: Program, owner: Class, name: str) -> bool:
    before = (old.find(f"{module}:{owner.name}") for module in old.search.defining(owner.name))
    return any(isinstance(cls, Class) and name in _fields(cls) for cls in before)
