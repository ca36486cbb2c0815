"""How vLLM calls a function, and whether the plugin's replacement for it can take those calls."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from ascend_compat.check.conventions import is_for_elsewhere
from ascend_compat.check.finding import PositionFault
from ascend_compat.check.infer.definitions import Class, Function, functions_in
from ascend_compat.check.infer.evaluate import arguments_of
from ascend_compat.check.infer.program import Program
from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import OPAQUE, Kind, spelling
from ascend_compat.check.syntax.signature import Arguments, Signature, displaced
from ascend_compat.check.usage.usage import Usage

FEW = 14  # files worth parsing for one question


class CallSite(NamedTuple):
    function: Function
    node: nodes.Call

    @property
    def where(self) -> str:
        return f"{self.function.module.file}:{self.function.line_of(self.node)}"


class Clash(NamedTuple):
    problem: str
    module: str | None  # of the call that shows it
    where: str | None
    by_position: PositionFault | None
    arguments: Arguments
    caller: Function | None = None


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
        found = set() if actual.takes(Kind.VAR_KEYWORD) else set(expected.named) - set(actual.named)
        found |= set(actual.required) - set(expected.required)
        if not actual.takes(Kind.VAR_POSITIONAL):
            found.update(expected.positional[len(actual.positional) :])
        if expected.takes(Kind.VAR_KEYWORD) and not actual.takes(Kind.VAR_KEYWORD):
            found.add("**")
        return found.union(displaced(expected, actual, len(expected.positional)) or ())

    def clashes(self, usage: Usage, also_in: Iterable[str] = (), familiar: bool = False) -> dict[str, Clash]:
        """What goes wrong, by parameter.

        If the hazards are `familiar` from the old side and calls are hard to find, only keywords are sought.
        """
        hazards = self.hazards()
        if not hazards or (isinstance(self.code, Function) and self.code.raised):
            return {}
        program = usage.program
        files = sorted(set(self.files()), key=lambda name: (is_for_elsewhere(name), name))
        if crowded := len(files) > FEW or (familiar and not self.word):
            naming = [set(program.search.mentioning(name)) for name in sorted(hazards)]
            files = [name for each in naming for name in [name for name in files if name in each][:5]]
        found: dict[str, Clash] = {}
        unseen = self._certain_clashes() if crowded or not self.word else {}
        for module in dict.fromkeys([self.original.module.name, *also_in, *files]):
            if not unseen and usage.liveness.is_dead(module):
                continue
            for site in call_sites(program, module, self.word, hazards if familiar and not self.word else ()):
                if not self.word and not self._could_suit(site.node):
                    continue
                call = arguments_of(site.node, site.function.scope)
                if not self.word and self.expected.mismatches(call):
                    continue
                problems = [each for each in self._problems(call) if each[0] not in found]
                if not problems and not unseen:
                    continue
                reaches = self.reaches(site)
                if reaches or (reaches is None and not self.expected.mismatches(call)):
                    unseen = {}
                    if problems and usage.liveness.may_run(site.function):
                        found |= {
                            name: Clash(text, module, site.where, how, call, site.function)
                            for name, text, how in problems
                        }
        return found or unseen

    def _could_suit(self, call: nodes.Call) -> bool:
        """A quick test, for when every call in a file is a candidate."""
        if len(call.args) + len(call.keywords) >= len(self.expected.required):
            return True
        return any(type(arg) is nodes.Starred for arg in call.args) or len(call.named) < len(call.keywords)

    def is_called(self, usage: Usage, surely: bool = False) -> bool:
        """Whether a call that can run may reach it or, if `surely`, is known to."""
        files = list(self.files())
        if len(files) > FEW or not self.word:
            return not surely
        sites = (site for module in files for site in call_sites(usage.program, module, self.word))
        accepted = (True,) if surely else (True, None)
        return any(self.reaches(site) in accepted and usage.liveness.may_run(site.function) for site in sites)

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
        problems = self._problems(call := Arguments(0, tuple(required)))
        return {
            name: Clash(problem, None, None, how, call)
            for name, problem, how in problems
            if name in required or name not in self.expected.named
            if not (self.expected.takes(Kind.VAR_KEYWORD) and name not in required)
        }

    def _problems(self, call: Arguments) -> Iterator[tuple[str, str, PositionFault | None]]:
        expected, actual = self.expected, self.actual
        if shift := displaced(expected, actual, call.positional):
            sent, taken = shift
            name = taken if taken not in expected.named else sent
            yield name, f"passes `{sent}` by position where {{}} takes `{taken}`", "moved"
        own = expected.mismatches(call)  # such as a kernel's launch options
        for mismatch in actual.mismatches(call):
            problem, name = mismatch
            if mismatch in own or (shift and problem != "unknown"):
                continue
            if problem == "surplus":
                for extra in expected.positional[int(name) : call.positional] or ["args"]:
                    yield extra, f"passes `{extra}` by position, which {{}} does not take", "surplus"
            elif problem == "absent":
                yield name, f"does not pass `{name}`, which {{}} requires", None
            else:
                fault = "gets twice" if problem == "twice" else "does not take"
                yield name, f"passes `{name}`, which {{}} {fault}", None


def call_sites(
    program: Program, name: str, word: str | None, naming: Iterable[str] = ()
) -> Iterator[CallSite]:
    """A module's calls of `word` or, without one, all calls in the functions that name any of `naming`."""
    module = program.module(name)
    for function in functions_in(module, [word] if word else list(naming)) if module else ():
        for written in function.calls:
            call = _direct(written, function) if word else written
            if word is None or spelling(call) == word:
                yield CallSite(function, call)


def _direct(call: nodes.Call, function: Function) -> nodes.Call:
    """A call through a local alias or a `partial`, as the call that it amounts to."""
    if spelling(call) == "partial" and call.args:
        callee, *args = call.args
        unknown = nodes.Keyword(None, OPAQUE, 0)
        return replace(
            call, callee=callee, args=(*args, nodes.Starred(OPAQUE)), keywords=(*call.keywords, unknown)
        )
    if type(call.callee) is not nodes.Name:
        return call
    match [binding.assigned for binding in function.scope.names.get(call.callee.id, ())]:
        case [nodes.Attribute() as alias]:
            return replace(call, callee=alias)
        case [nodes.Call(args=[callee, *args]) as alias] if spelling(alias) == "partial":
            return replace(
                call, callee=callee, args=(*args, *call.args), keywords=alias.keywords + call.keywords
            )
    return call
