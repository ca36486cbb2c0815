"""How vLLM calls a function, and whether the plugin's replacement for it can take those calls."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ascend_compat.check.definitions import Class, Function, functions_in
from ascend_compat.check.liveness import elsewhere
from ascend_compat.check.observe import arguments_of
from ascend_compat.check.scopes import Module
from ascend_compat.check.side import Side
from ascend_compat.check.signature import Arguments, Signature, displaced
from ascend_compat.check.summary import OPAQUE, VAR_KEYWORD, VAR_POSITIONAL, Node, descend, spelling
from ascend_compat.check.values import External, Instance, Subclass, Value, options, single
from ascend_compat.check.world import World

_FEW = 14  # files worth parsing for one question


class CallSite(NamedTuple):
    function: Function
    node: Node

    @property
    def where(self) -> str:
        return f"{self.function.module.file}:{self.node[4]}"


class Clash(NamedTuple):
    problem: str
    module: str | None  # of the call that shows it
    where: str | None


@dataclass(frozen=True)
class Replacement:
    """Code of the plugin's that runs where vLLM expects its own."""

    original: Function | Class
    expected: Signature
    code: Function | Class
    actual: Signature
    files: Callable[[], Iterable[str]]  # where the calls may be
    word: str | None  # how the calls spell it, if one way
    reaches: Callable[[CallSite], bool | None]  # None if the callee is unknown

    def hazards(self) -> set[str]:
        """Parameters over which a call that suits the original may not suit the replacement."""
        expected, actual = self.expected, self.actual
        found = set() if actual.takes(VAR_KEYWORD) else set(expected.named) - set(actual.named)
        found |= set(actual.required) - set(expected.required)
        if not actual.takes(VAR_POSITIONAL):
            found.update(expected.positional[len(actual.positional) :])
        if expected.takes(VAR_KEYWORD) and not actual.takes(VAR_KEYWORD):
            found.add("**")
        return found.union(displaced(expected, actual, len(expected.positional)) or ())

    def clashes(self, side: Side, also_in: Iterable[str] = (), familiar: bool = False) -> dict[str, Clash]:
        """What goes wrong, by parameter.

        If the hazards are `familiar` from the old side and the calls are hard to find, look only for keywords.
        """
        hazards = self.hazards()
        if not hazards or (isinstance(self.code, Function) and self.code.only_raises):
            return {}
        world = self.original.module.world
        files = sorted(set(self.files()), key=lambda name: (elsewhere(name), name))
        if crowded := len(files) > _FEW or (familiar and not self.word):
            naming = [set(world.vllm.mentioning(name)) for name in sorted(hazards)]
            files = [name for each in naming for name in [name for name in files if name in each][:5]]
        found: dict[str, Clash] = {}
        unseen = self._certain_clashes() if crowded or not self.word else {}
        for module in dict.fromkeys([self.original.module.name, *also_in, *files]):
            for site in call_sites(world, module, self.word, hazards if familiar and not self.word else ()):
                keywords = tuple(key for key, _, _ in site.node[3] if key)
                if not self.word and self.expected.mismatches(
                    Arguments(len(site.node[2]), keywords, True, True)
                ):
                    continue
                call = arguments_of(site.node, site.function.scope)
                if not self.word and self.expected.mismatches(call):
                    continue
                problems = [problem for problem in self._problems(call) if problem[0] not in found]
                if not problems and not unseen:
                    continue
                reaches = self.reaches(site)
                if reaches or (reaches is None and not self.expected.mismatches(call)):
                    unseen = {}
                    if problems and side.liveness.may_run(site.function):
                        found |= {name: Clash(problem, module, site.where) for name, problem in problems}
        return found or unseen

    def is_called(self, side: Side, surely: bool = False) -> bool:
        """Whether a call that can run may reach it or, if `surely`, is known to."""
        files = list(self.files())
        if len(files) > _FEW or not self.word:
            return not surely
        sites = (site for module in files for site in call_sites(side.world, module, self.word))
        accepted = (True,) if surely else (True, None)
        return any(self.reaches(site) in accepted and side.liveness.may_run(site.function) for site in sites)

    @property
    def private(self) -> bool:
        """Whether it needs arguments that the original does not know, so that only the plugin can call it."""
        return any(name not in self.expected.named for name in self._certain_clashes())

    def _certain_clashes(self) -> dict[str, Clash]:
        """With no call in sight: what fails whether the required arguments come by position or by name."""
        required = self.expected.required
        by_position = [name for name in required if name in self.expected.positional]
        rest = tuple(name for name in required if name not in by_position)
        if not list(self._problems(Arguments(len(by_position), rest))):
            return {}
        problems = self._problems(Arguments(0, tuple(required)))
        return {
            name: Clash(problem, None, None)
            for name, problem in problems
            if name in required or name not in self.expected.named
            if not (self.expected.takes(VAR_KEYWORD) and name not in required)
        }

    def _problems(self, call: Arguments) -> Iterator[tuple[str, str]]:
        expected, actual = self.expected, self.actual
        if shift := displaced(expected, actual, call.positional):
            sent, taken = shift
            name = taken if taken not in expected.named else sent
            yield name, f"passes `{sent}` by position where {{}} takes `{taken}`"
        own = expected.mismatches(call)  # such as a kernel's launch options
        for mismatch in actual.mismatches(call):
            problem, name = mismatch
            if mismatch in own or (shift and problem != "unknown"):
                continue
            if problem == "surplus":
                for extra in expected.positional[int(name) : call.positional] or ["args"]:
                    yield extra, f"passes `{extra}` by position, which {{}} does not take"
            elif problem == "absent":
                yield name, f"does not pass `{name}`, which {{}} requires"
            else:
                yield (
                    name,
                    f"passes `{name}`, which {{}} "
                    + ("gets twice" if problem == "twice" else "does not take"),
                )


def call_sites(world: World, name: str, word: str | None, naming: Iterable[str] = ()) -> Iterator[CallSite]:
    """A module's calls of `word` or, without one, all calls in the functions that name any of `naming`."""
    module = world.module(name)
    wanted = [each.encode() for each in ([word] if word else naming)]
    for function in functions_in(module) if module else ():
        if not wanted or any(each in function.node.body for each in wanted):
            aliased = word and not any(spelling(node) == word for node in function.calls)
            for node in function.calls:
                node = _direct(node, function) if aliased else node
                if word is None or spelling(node) == word:
                    yield CallSite(function, node)


def _direct(call: Node, function: Function) -> Node:
    """A call through a local alias or a `partial`, as the call that it amounts to."""
    tag, callee, args, keywords, *position = call
    if spelling(callee) == "partial" and args:
        return tag, args[0], (*args[1:], ("star", OPAQUE)), (*keywords, (None, OPAQUE, 0)), *position
    bindings = function.scope.names.get(callee[1], ()) if callee[0] == "name" else ()
    alias = bindings[0].node[2] if len(bindings) == 1 and bindings[0].node[0] == "assign" else None
    if alias and alias[0] == "attr":
        return tag, alias, args, keywords, *position
    if alias and alias[0] == "call" and spelling(alias) == "partial" and alias[2]:
        return tag, alias[2][0], alias[2][1:] + args, alias[3] + keywords, *position
    return call


def for_method(side: Side, cls: Class, original: Function, code: Function, name: str) -> Replacement:
    """`code` answers to `name` on instances of `cls`."""
    world = cls.module.world
    if name in ("forward", "forward_oot") and "Module" in cls.foreign_bases:
        return _for_forward(side, cls, original, code, name)

    def reaches(site: CallSite) -> bool | None:
        callee = site.node[1]
        while callee[0] == "item":
            callee = callee[1]
        if callee[0] != "attr":
            return False
        return _reaches_instance(side, cls, site, callee[1], original)

    def files() -> Iterable[str]:
        return world.vllm.matching(name, r"\.", r"[(\[,\n]")

    actual = code.signature if original.is_static and not code.owner else code.method_signature
    return Replacement(original, original.method_signature, code, actual, files, name, reaches)


def _reaches_instance(
    side: Side, cls: Class, site: CallSite, receiver: Node, original: Function
) -> bool | None:
    caller = site.function
    if spelling(receiver) == "super":
        return not cls.module.in_plugin and bool(caller.owner and cls in caller.owner.mro[1:])
    known = options(cls.module.world.evaluator.value(receiver, caller.scope))
    if not known:  # go by how telling the call is
        alike = _named_like(receiver, cls)
        return (
            None
            if alike or site.node[3] or len(cls.module.world.vllm.matching(original.name, "def ")) < 3
            else False
        )
    classes = [option.cls for option in known if isinstance(option, (Instance, Subclass))]
    if receiver == ("name", caller.receiver) and caller.owner in cls.mro:
        return caller in side.liveness.running(cls)
    if not cls.module.in_plugin:  # a patch reaches the subclasses that inherit it
        return any(other in cls.mro or other.resolve_method(original.name) is original for other in classes)
    return any(_may_be(side, cls, option, caller) for option in known)


def _named_like(node: Node, cls: Class) -> bool:
    words = [word.removesuffix("s") for word in spelling(node).lower().split("_") if len(word) > 3]
    return any(word in base.name.lower() for word in words for base in cls.mro)


def _may_be(side: Side, cls: Class, value: Value, caller: Function) -> bool:
    """Whether something that vLLM holds may be an instance of the plugin's class."""
    if not isinstance(value, (Instance, Subclass)) or value.cls not in cls.mro:
        return False
    if isinstance(value, Instance) and value.exact:  # vLLM made it, unless the plugin replaces class or maker
        replaced = cls in side.substitutes and value.cls is cls.upstream[0]
        return replaced or any(caller.owner in other.mro for other in side.classes)
    return True


def _for_forward(side: Side, cls: Class, original: Function, code: Function, name: str) -> Replacement:
    """A torch module's `forward` is reached by calling the instance."""

    def files() -> Iterable[str]:
        """Also the neighbours that its module builds on, to which it may hand the class."""
        home = original.module
        sources = {home.absolute(node[1], node[2]) for node in home.body if node[0] == "from"}
        near = [name for name in sources if name.rpartition(".")[0] == home.name.rpartition(".")[0]]
        return [*_users(cls), *(name for name in near if name in home.tree.files)]

    def reaches(site: CallSite) -> bool | None:
        callee = site.node[1]
        if callee[0] == "attr" and callee[2] == name:
            return _reaches_instance(side, cls, site, callee[1], original)
        known = options(cls.module.world.evaluator.value(callee, site.function.scope))
        if not known and site.node[3] and not cls.module.in_plugin and _named_like(callee, cls):
            return None
        nearest = [each for each in known if isinstance(each, Instance) and each.cls in cls.upstream[:1]]
        return any(not cls.module.in_plugin or _may_be(side, cls, each, site.function) for each in nearest)

    return Replacement(original, original.method_signature, code, code.method_signature, files, None, reaches)


def _users(cls: Class) -> Iterator[str]:
    """The files that name the class's nearest ancestor in vLLM or, if they are few, any other."""
    for index, base in enumerate(cls.upstream):
        files = cls.module.world.vllm.mentioning(base.name)
        yield from files if index == 0 or len(files) <= _FEW else ()


def for_constructor(
    base: Class, code: Function | Class, actual: Signature, direct: bool = True
) -> Replacement | None:
    """`code` runs where vLLM calls the class it was configured with or, if `direct`, `base` itself."""
    if not base.constructor:
        return None
    original, expected = base.constructor

    def reaches(site: CallSite) -> bool | None:
        callee = single(base.module.world.evaluator.value(site.node[1], site.function.scope))
        if isinstance(callee, Class):
            return direct and callee is base
        others = [node for node in site.function.calls if node[1] == site.node[1] and node is not site.node]
        if any(not actual.mismatches(arguments_of(node, site.function.scope)) for node in others):
            return False  # vLLM still has a way to call the older constructor
        if isinstance(callee, Subclass):
            return callee.cls in base.mro
        *stem, last = spelling(site.node).lower().split("_")
        named = stem and last in ("cls", "class") and any(stem[-1] in cls.name.lower() for cls in base.mro)
        return None if named and (callee is None or isinstance(callee, External)) else False

    return Replacement(original, expected, code, actual, lambda: _users(base), None, reaches)


def for_function(module: Module, name: str, original: Function, code: Function) -> Replacement:
    """`code` is put under `name` in a module."""
    world = module.world

    def reaches(site: CallSite) -> bool | None:
        if site.function.module is not module and not takes_from(site.function.module, module, name):
            return False
        return single(world.evaluator.value(site.node[1], site.function.scope)) is original

    def files() -> Iterable[str]:
        return [module.name, *world.vllm.matching(name, after=r"[(\[]")]

    return Replacement(original, original.signature, code, code.signature, files, name, reaches)


def takes_from(user: Module, module: Module, name: str) -> bool:
    """Whether one module gets a name from another, by importing it or as an attribute."""
    for node in descend(user.body, name):
        if node[0] == "from" and len(node) == 5 and user.absolute(node[1], node[2]) == module.name:
            if any(real in (name, "*") for real, _, _ in node[3]):
                return True
        elif node[0] == "attr" and len(node) == 4 and node[2] == name:
            holder = user.world.evaluator.value(node[1], user)
            if holder is module or (holder is None and spelling(node[1]) == module.name.rpartition(".")[2]):
                return True
    return False
