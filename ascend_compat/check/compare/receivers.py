"""Which calls in vLLM end up in a method, constructor or function that the plugin replaces."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ascend_compat.check.compare.callers import FEW, CallSite, Replacement
from ascend_compat.check.conventions import FORWARDS
from ascend_compat.check.infer.definitions import Class, Function, Instance, Subclass
from ascend_compat.check.infer.evaluate import arguments_of
from ascend_compat.check.infer.scopes import Module
from ascend_compat.check.infer.values import External, Value, options, single
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import Expr, is_name, spelling
from ascend_compat.check.syntax.signature import Signature
from ascend_compat.check.usage.usage import Usage


def for_method(usage: Usage, cls: Class, original: Function, code: Function, name: str) -> Replacement:
    """`code` answers to `name` on instances of `cls`."""
    program = usage.program
    if name in FORWARDS and "Module" in cls.foreign_bases:
        return _for_forward(usage, cls, original, code, name)

    def reaches(site: CallSite) -> bool | None:
        callee = site.node.callee
        while type(callee) is nodes.Subscript:
            callee = callee.base
        return type(callee) is nodes.Attribute and _reaches_instance(usage, cls, site, callee.base, original)

    def files() -> Iterable[str]:
        return program.search.matching(name, r"\.", r"[(\[,\n]")

    actual = code.signature if original.is_static and not code.owner else code.method_signature
    return Replacement(original, original.method_signature, code, actual, files, name, reaches)


def _reaches_instance(
    usage: Usage, cls: Class, site: CallSite, receiver: Expr, original: Function
) -> bool | None:
    caller = site.function
    if spelling(receiver) == "super":
        return not cls.module.in_plugin and bool(caller.owner and cls in caller.owner.mro[1:])
    known = options(cls.module.program.value(receiver, caller.scope))
    if not known:  # go by how telling the call is
        definers = cls.module.program.search.matching(original.name, "def ")
        noun = spelling(receiver).rpartition("_")[2]
        anothers = bool(noun) and any(module.endswith(noun) for module in definers)
        telling = (site.node.keywords or len(definers) < 3) and not anothers
        return None if telling or named_like(receiver, cls) else False
    if any(isinstance(option, Class) and option in cls.upstream for option in known):
        patch = usage.injects([caller.module], spelling(receiver))  # a method that is called on the class
        return bool(patch and patch.value is cls)
    classes = [option.cls for option in known if isinstance(option, (Instance, Subclass))]
    if is_name(receiver, caller.receiver) and caller.owner in cls.mro:
        return caller in usage.liveness.running(cls)
    if not cls.module.in_plugin:  # a patch reaches the subclasses that inherit it
        return any(other in cls.mro or other.resolve_method(original.name) is original for other in classes)
    return any(_may_be(usage, cls, option, caller) for option in known)


def named_like(node: Expr, cls: Class) -> bool:
    words = [word.removesuffix("s") for word in spelling(node).lower().split("_") if len(word) > 3]
    return any(word in base.name.lower() for word in words for base in cls.mro)


def _may_be(usage: Usage, cls: Class, value: Value, caller: Function) -> bool:
    """Whether something that vLLM holds may be an instance of the plugin's class."""
    if not isinstance(value, (Instance, Subclass)) or value.cls not in cls.mro:
        return False
    if isinstance(value, Instance) and value.exact:  # vLLM made it, unless the plugin replaces class or maker
        replaced = cls in usage.substitutes and value.cls is cls.nearest_upstream
        return replaced or caller.owner in usage.extended
    return True


def _for_forward(usage: Usage, cls: Class, original: Function, code: Function, name: str) -> Replacement:
    """A torch module's `forward` is reached by calling the instance."""

    def files() -> Iterable[str]:
        """Also the neighbours that its module builds on, to which it may hand the class."""
        home = original.module
        sources = {home.source_of(node) for node in home.body if type(node) is nodes.ImportFrom}
        near = [name for name in sources if name.rpartition(".")[0] == home.name.rpartition(".")[0]]
        return [*_users(cls), *(name for name in near if name in home.tree.files)]

    def reaches(site: CallSite) -> bool | None:
        callee = site.node.callee
        if type(callee) is nodes.Attribute and callee.name == name:
            return _reaches_instance(usage, cls, site, callee.base, original)
        known = options(cls.module.program.value(callee, site.function.scope))
        noun = spelling(callee).rpartition("_")[2].removesuffix("s")
        if (
            not known
            and site.node.keywords
            and not cls.module.in_plugin
            and noun
            and cls.name.lower().endswith(noun)
        ):
            return None
        nearest = [each for each in known if isinstance(each, Instance) and each.cls in cls.upstream[:1]]
        return any(not cls.module.in_plugin or _may_be(usage, cls, each, site.function) for each in nearest)

    return Replacement(original, original.method_signature, code, code.method_signature, files, None, reaches)


def _users(cls: Class) -> Iterator[str]:
    """The files that name the class's nearest ancestor in vLLM or, if they are few, any other."""
    for index, base in enumerate(cls.upstream):
        files = cls.module.program.search.mentioning(base.name)
        yield from files if index == 0 or len(files) <= FEW else ()


def for_constructor(
    base: Class, code: Function | Class, actual: Signature, direct: bool = True
) -> Replacement | None:
    """`code` runs where vLLM calls the class it was configured with or, if `direct`, `base` itself."""
    if not base.constructor:
        return None
    original, expected = base.constructor

    def reaches(site: CallSite) -> bool | None:
        value = base.module.program.value(site.node.callee, site.function.scope)
        if any(isinstance(option, Class) for option in options(value)):
            return direct and base in options(value)
        callee = single(value)
        others = [
            node for node in site.function.calls if node.callee == site.node.callee and node is not site.node
        ]
        if any(not actual.mismatches(arguments_of(node, site.function.scope)) for node in others):
            return False  # vLLM still has a way to call the older constructor
        if site.function.owner and is_name(site.node.callee, site.function.receiver):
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
    program = module.program

    def reaches(site: CallSite) -> bool | None:
        if site.function.module is not module and not takes_from(site.function.module, module, name):
            return False
        return single(program.value(site.node.callee, site.function.scope)) is original

    def files() -> Iterable[str]:
        return [module.name, *program.search.matching(name, after=r"[(\[]")]

    return Replacement(original, original.signature, code, code.signature, files, name, reaches)


def takes_from(user: Module, module: Module, name: str) -> bool:
    """Whether one module gets a name from another, by importing it or as an attribute."""
    for node in user.nodes_naming(name):
        if type(node) is nodes.ImportFrom and user.source_of(node) == module.name:
            if any(alias.name in (name, "*") for alias in node.names):
                return True
        elif type(node) is nodes.Attribute and node.name == name:
            holder = user.program.value(node.base, user)
            if holder is module or (holder is None and spelling(node.base) == module.name.rpartition(".")[2]):
                return True
    return False
