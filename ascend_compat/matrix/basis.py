"""Which of our own code a run rests on, so that a later change to that code makes its result stale."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from ascend_compat.declare.subjects import WHEEL_CHIP
from ascend_compat.resolve import own_code
from ascend_compat.resolve.features import feature, feature_files
from ascend_compat.resolve.own_code import ENGINE, LIBRARIES, OPERATORS, RAY, REHEARSAL, STAND_IN, TINY_MODELS
from ascend_compat.resolve.results import Record
from ascend_compat.switches import as_id
from ascend_compat.verify.environment import Environment
from ascend_compat.verify.rehearsal.run import Rehearsed
from ascend_compat.verify.result import Result

_WRITES_TINY_MODELS = "verify/inside/tiny/__main__.py"
#: The module that makes each tiny model. A feature with a model that is not listed rests on all of them.
_TINY_MODULES = {
    **dict.fromkeys(
        ("dense", "hybrid", "many-experts", "moe", "qwen3", "qwen3-moe", "vision", "windowed"), "weights"
    ),
    **dict.fromkeys(("adapter", "compressed", "eagle", "mtp", "w8a8"), "derived"),
    **dict.fromkeys(("mx", "w4a16", "w4a8"), "low_bit"),
    "sparse": "sparse",
}
_NAMED_MODEL = re.compile(rb'(?:\{models\}/|models / ")([\w-]+)')


class Basis:
    """The code as it is before a launch. An edit during the launch then leaves the result stale."""

    def __init__(self) -> None:
        self._sources, self._digests = own_code.sources(), own_code.digests()

    def of_feature(self, result: Result) -> str:
        """Return the `code` of a feature's record: each part and file that its run rests on."""
        own, wanted = f"features/{feature_files()[result.name].name}", feature(result.name)
        parts = [RAY] if wanted.launcher == "cluster" else []
        files = self._files(result, own)
        named = (name for file in files for name in _NAMED_MODEL.findall(self._sources.get(file, b"")))
        models = {wanted.model, *map(bytes.decode, named)}
        if models <= _TINY_MODULES.keys():
            files |= self._files(result, *(f"verify/inside/tiny/{_TINY_MODULES[name]}.py" for name in models))
            files.add(_WRITES_TINY_MODELS)  # it imports every other module, so its imports are not followed
        else:
            parts.append(TINY_MODELS)
        return self._digests_of(result, parts, files)

    def of_model(self, result: Result | None) -> str:
        """The same for a rehearsal. There is no result if the model's config could not be made."""
        parts = [REHEARSAL, own_code.DEPLOYMENTS]
        return self._digests_of(result, parts, self._files(result) if result else set())

    def of_cards(self) -> str:
        """Return what a run on real cards rests on too."""
        return f"{own_code.CARDS}@{self._digests[own_code.CARDS]}"

    def record_of_run(self, result: Rehearsed, env: Environment) -> Record:
        """Return the record of a command's rehearsal, or of a deployment's."""
        code = self.of_model(result)
        if result.hears:
            code += f" {own_code.SPEECH}@{self._digests[own_code.SPEECH]}"
        return record_of(result, env)._replace(
            code=code, architecture=result.architecture, chip=env.chip or WHEEL_CHIP, features=result.features
        )

    def _digests_of(self, result: Result | None, parts: list[str], files: set[str]) -> str:
        parts = [ENGINE, STAND_IN, *parts]
        # What a failed run lacked may be added to any file. So may a run rest on any, if it names none.
        if not (result and result.passed and OPERATORS in map(own_code.part_of, result.used)):
            parts += [OPERATORS, LIBRARIES]
        names = [*parts, *sorted(name for name in files if own_code.part_of(name) not in parts)]
        # A pass must not count if a difference that it needed was not there before the launch.
        known = [name for name in names if name in self._digests or name.startswith("differences/")]
        return " ".join(f"{name}@{self._digests.get(name, 'missing')}" for name in known)

    def _files(self, result: Result, *more: str) -> set[str]:
        """Return the files that the run used or needed, with those that they import."""
        declared = result.calls.declared if result.calls else ()
        differences = {
            as_id(PurePosixPath(name).stem): name for name in self._sources if name.startswith("differences/")
        }
        names = [*more, *result.used, *(differences.get(id, f"differences/{id}.py") for id in declared)]
        files: set[str] = set()
        while names:
            name = names.pop()
            if name not in files and _counts_alone(name):
                files.add(name)
                names += [
                    each for each in _imported(name, self._sources.get(name, b"")) if each in self._sources
                ]
        return files


def record_of(result: Result, env: Environment) -> Record:
    """Return what came of a run, without the code that it rests on."""
    note, stack = result.error or result.detail or "", str(env.stack or env.machine)
    return with_calls(Record(result.result, note, stack, result.shims), result)


def with_calls(record: Record, result: Result | None) -> Record:
    calls = result.calls if result else None
    return record._replace(calls=calls.compared, declared=calls.declared) if calls else record


def _counts_alone(name: str) -> bool:
    """Whether a file affects only the runs that use it."""
    optional = own_code.part_of(name) in (OPERATORS, LIBRARIES, TINY_MODELS)
    return optional or name.startswith(("features/", "differences/", *own_code.HELPERS_OF_FEATURES))


def _imported(name: str, source: bytes) -> Iterator[str]:
    """Yield the name of each file of ours that this one may import, or may name in a string."""
    for node in ast.walk(ast.parse(source if name.endswith(".py") else b"")):
        modules: Iterable[str] = ()
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = ("ascend_compat", *PurePosixPath(name).parts)[: -node.level] if node.level else ()
            origin = ".".join(filter(None, (*package, node.module)))
            modules = [origin, *(f"{origin}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            modules = [node.value]
            yield node.value
        for module in modules:
            if module.startswith("ascend_compat."):
                yield f"{module.removeprefix('ascend_compat.').replace('.', '/')}.py"
