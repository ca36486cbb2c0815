"""Which calls in vLLM end up in a method, constructor or function that the plugin replaces."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ascend_compat.check.callers import FEW, CallSite, Replacement
from ascend_compat.check.definitions import Class, Function
from ascend_compat.check.observe import arguments_of
from ascend_compat.check.scopes import Module
from ascend_compat.check.side import Side
from ascend_compat.check.signature import Signature
from ascend_compat.check.summary import Node, descend, spelling
from ascend_compat.check.values import External, Instance, Subclass, Value, options, single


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
        definers = cls.module.world.vllm.matching(original.name, "def ")
        noun = spelling(receiver).rpartition("_")[2]
        anothers = bool(noun) and any(module.endswith(noun) for module in definers)
        telling = (site.node[3] or len(definers) < 3) and not anothers
        return None if telling or _named_like(receiver, cls) else False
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
        return replaced or caller.owner in side.extended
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
        noun = spelling(callee).rpartition("_")[2].removesuffix("s")
        if (
            not known
            and site.node[3]
            and not cls.module.in_plugin
            and noun
            and cls.name.lower().endswith(noun)
        ):
            return None
        nearest = [each for each in known if isinstance(each, Instance) and each.cls in cls.upstream[:1]]
        return any(not cls.module.in_plugin or _may_be(side, cls, each, site.function) for each in nearest)

    return Replacement(original, original.method_signature, code, code.method_signature, files, None, reaches)


def _users(cls: Class) -> Iterator[str]:
    """The files that name the class's nearest ancestor in vLLM or, if they are few, any other."""
    for index, base in enumerate(cls.upstream):
        files = cls.module.world.vllm.mentioning(base.name)
        yield from files if index == 0 or len(files) <= FEW else ()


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
        if site.function.owner and site.node[1] == ("name", site.function.receiver):
            heir = code if isinstance(code, Class) else code.owner or base
            return heir.resolve_method(site.function.name) is site.function  # an inherited `cls(...)`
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
