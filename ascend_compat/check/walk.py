"""Follow the plugin's statements along the paths that can run in one world."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from ascend_compat.check.annotations import annotated
from ascend_compat.check.definitions import Class, Function
from ascend_compat.check.observe import Observer
from ascend_compat.check.scopes import Module
from ascend_compat.check.summary import Node, spelling
from ascend_compat.check.uses import Unit
from ascend_compat.check.values import Const, Container, Instance, Value, element, join, settled
from ascend_compat.check.world import World, reraises


def walk(world: World, walked: Sequence[Unit] = ()) -> list[Unit]:
    """Every module, class and function of the plugin whose definition can run.

    A function that was `walked` beside another vLLM and used nothing of it has nothing to compare, so what
    it mentions is taken from there.
    """
    parents = {unit.parent for unit in walked}
    aloof = {_place(unit): unit for unit in walked if unit.is_aloof and unit not in parents}
    walker = _Walker(world)
    walker.pending = deque(
        Unit(module, None) for name in world.plugin.files if (module := world.module(name))
    )
    units: list[Unit] = []
    late: deque[Unit] = deque()
    while walker.pending or late:
        unit = (walker.pending or late).popleft()
        scope = unit.scope
        if aloof and (twin := aloof.get(_place(unit))):
            unit.mentions, unit.strings = twin.mentions, twin.strings
            units.append(unit)
            continue
        if (
            walker.pending
            and isinstance(scope, Function)
            and not scope.owner
            and scope.receiver in ("self", "cls")
        ):
            late.append(unit)  # its class is known only once the patch that installs it has been seen
            continue
        try:
            walker.run(unit)
        except RecursionError:
            world.plugin.unreadable[scope.module.file] = "nested too deeply"
        units.append(unit)
    return units


def _place(unit: Unit) -> object:
    scope = unit.scope
    return scope.module.name, scope.name, isinstance(scope, Module) or scope.line


class _Walker(Observer):
    pending: deque[Unit]

    def run(self, unit: Unit) -> None:
        scope = unit.scope
        self.start(unit, scope.scope if isinstance(scope, Function) else scope)
        if isinstance(scope, Function):
            if "jit" in scope.decorators:
                return  # a Triton kernel's body is not Python, and cannot use vLLM
            self.frame.env = {param.name: scope.parameter(param) for param in scope.signature.params}
        self.block(scope.body)

    def block(self, body: Node) -> bool:
        """Follow a block, and say whether control can reach its end."""
        for index, node in enumerate(body):
            if _STATEMENTS[node[0]](self, node) is False:
                if rest := body[index + 1 :]:
                    self.skip(rest, self.frame)
                return False
        return True

    def branches(self, paths: list[tuple[Node, Node | None, bool]]) -> bool:
        """Follow alternatives, each a block with the test that led to it, and merge their variables."""
        start, conditional, ends = self.frame.env, self.conditional, []
        for body, test, holds in paths:
            self.frame.env, self.conditional = dict(start), True
            if test:
                self.narrow(test, holds)
            if self.block(body):
                ends.append(self.frame.env)
        self.conditional = conditional or len(ends) < len(paths)
        self.frame.env = merged = ends[0] if ends else start
        for env in ends[1:]:
            for name in [name for name in merged if name not in env]:
                if "." in name:
                    del merged[name]
                else:
                    merged[name] = settled(merged[name])
            for name, value in env.items():
                if name in merged:
                    if merged[name] is not value:
                        merged[name] = join((merged[name], value))
                elif "." not in name:
                    merged[name] = settled(value)
        return bool(ends)

    def do_expr(self, node: Node) -> None:
        if node[1][0] == "call":
            self.on_call(node[1], self.frame, "ignored")
        else:
            self.value(node[1], self.frame)

    def do_assign(self, node: Node) -> None:
        _, targets, source, annotation, line = node
        value: Value = None
        if source and source[0] == "call":
            items = targets[0][2] if targets[0][0] == "seq" else ()
            exact = items and all(item[0] != "star" for item in items)
            value = self.on_call(source, self.frame, len(items) if exact else "used")
        elif source:
            local = self.frame.function and targets[0][0] == "name"
            value = (self.value if local else self.passed)(source, self.frame)
        tells_more = (
            isinstance(value, Instance) or getattr(value, "probed", False) or getattr(value, "keys", ())
        )
        if annotation and not tells_more:
            value = annotated(annotation, self.frame) or value
        for target in targets:
            if source or target[0] == "name":
                self.assign(target, value, line)

    def do_import(self, node: Node) -> None:
        _, module, alias, line = node
        self.imports(module, (), line)
        bound = module if alias else module.partition(".")[0]
        self.frame.env[alias or bound] = self.world.import_module(bound)

    def do_from(self, node: Node) -> None:
        _, module, level, names, line = node
        source = self.frame.module.absolute(module, level)
        names = [row for row in names if row[0] != "*"]
        self.imports(source, tuple((name, at) for name, _, at in names), line)
        for name, alias, _ in names:
            if alias != name:
                self.unit.mentions.add(name)
            self.frame.env[alias] = self.world.imported(source, name)

    def do_def(self, node: Node) -> None:
        for decorator in node[4]:
            self.value(decorator, self.frame)
        self._define(node)

    def do_class(self, node: Node) -> None:
        for base in node[2]:
            self.needs_class(base, self.value(base, self.frame), node[6], "subclasses it")
        for decorator in node[4]:
            self.value(decorator, self.frame)
        self._define(node)

    def _define(self, node: Node) -> None:
        defined = self.world.define(node, self.frame.home)
        self.frame.env[node[1]] = defined
        self.pending.append(Unit(defined, self.unit, conditional=self.conditional))
        if isinstance(defined, Class) and any("register" in spelling(decorator) for decorator in node[4]):
            self.unit.handed_over.add(defined)

    def do_if(self, node: Node) -> bool:
        _, test, body, other = node
        answer = self.truth(test, self.frame)
        if answer is None:
            return self.branches([(body, test, True), (other, test, False)])
        if spelling(test) != "TYPE_CHECKING":
            self.skip(other if answer else body, self.frame)
        return self.block(body if answer else other)

    def do_loop(self, node: Node) -> None:
        _, target, source, body, other, rebound = node
        env = self.frame.env
        items = self.value(source, self.frame) if target else None
        for name in rebound:
            if isinstance(env.get(name), Const):
                env[name] = None
        if target and source[0] == "seq" and isinstance(items, Container) and _unrollable(items):
            for item in items.items or ():
                self.assign(target, item, 0)
                self.branches([(body, None, True), ((), None, True)])
        else:
            if target:
                self.assign(target, settled(element(items)), 0)
            else:
                self.value(source, self.frame)
            self.branches([(body, None, True), ((), None, True)])
        for name in rebound:  # a `break` leaves with values that no branch's end shows
            self.frame.env[name] = settled(self.frame.env.get(name))
        if other:
            self.branches([(other, None, True), ((), None, True)])

    def do_with(self, node: Node) -> bool:
        caught = self.caught
        for manager, target in node[1]:
            self.value(manager, self.frame)
            if manager[0] == "call" and spelling(manager) == "suppress":
                self.caught |= set(map(spelling, manager[2]))
            if target:
                self.assign(target, None, 0)
        ends = self.block(node[2]) or self.caught != caught
        self.caught = caught
        return ends

    def do_try(self, node: Node) -> bool:
        _, body, handlers, other, final = node
        blocks = self.world.try_outcome(node, self.frame.module)
        self.skip(tuple(b for b in (body, other, *(h[2] for h in handlers)) if b not in blocks), self.frame)
        self.frame.env.update(dict.fromkeys(name for _, name, _ in handlers if name))
        if blocks[0] == body + other:
            handled = frozenset(
                name for caught, _, block in handlers if not reraises(block) for name in caught
            )
            blocks[0] = (("guarded", body, handled), *other)
        ends = self.block(blocks[0]) if len(blocks) == 1 else self.branches([(b, None, True) for b in blocks])
        return self.block(final) and ends

    def do_guarded(self, node: Node) -> bool:
        caught, self.caught = self.caught, self.caught | node[2]
        ends = self.block(node[1])
        self.caught = caught
        return ends

    def do_return(self, node: Node) -> bool:
        if node[1][0] == "call":
            self.on_call(node[1], self.frame, "returned")
        else:
            self.passed(node[1], self.frame)
        return False

    def do_leave(self, node: Node) -> bool:
        self.value(node[2], self.frame)
        return False

    def do_assert(self, node: Node) -> None:
        self.value(node[1], self.frame)
        self.narrow(node[1], True)


_STATEMENTS = {name[3:]: method for name, method in vars(_Walker).items() if name.startswith("do_")}


def _unrollable(items: Container) -> bool:
    """Whether a loop is over a few modules or classes, as when one patch goes to several places."""
    return bool(items.items) and all(isinstance(item, (Module, Class)) for item in items.items or ())
