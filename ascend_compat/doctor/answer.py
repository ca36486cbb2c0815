"""The smallest change after which an install can run what is asked."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import replace

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ascend_compat import switches
from ascend_compat.doctor.commands import Host, install, plugin_for
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.obstacles import (
    architecture_on,
    launch_of,
    obstacles,
    support_of,
    transformers_needed,
)
from ascend_compat.doctor.problem import Obstacle, Problem
from ascend_compat.doctor.question import Question
from ascend_compat.doctor.recipes import Choice, install_pair
from ascend_compat.doctor.record import Plugin, load_record, series
from ascend_compat.doctor.stack import tight, wanted_of
from ascend_compat.resolve.features import BASIC
from ascend_compat.resolve.matrix import Matrix
from ascend_compat.support.admit import faults_of
from ascend_compat.support.assessment import assess_releases

REHEARSE = "ascend-compat verify -- vllm serve MODEL FLAGS"


def problem(
    question: Question, installed: Installed, refused: Iterable[Obstacle], matrix: Matrix
) -> tuple[Problem | None, Choice | None]:
    """Return all that stands in the way, and the pair that its fix moves to, if it moves to one."""
    found = [*obstacles(question, installed), *refused]
    if not found:
        return _old_transformers(question, installed), None
    messages = list(dict.fromkeys(each.message for each in found))
    if edits := [each.edit for each in found if each.edit]:
        return Problem(found[0].code, " ".join(messages), "\n".join(dict.fromkeys(edits))), None
    if choice := smallest_change(question, installed, matrix):
        messages.append(recommending(choice, installed))
        return Problem(found[0].code, " ".join(messages), choice.script), choice
    fixes = {"model-missing": f"{REHEARSE}  # tries it", "quantisation-missing": "# use another checkpoint"}
    fix = fixes.get(found[0].code, "# change the command")
    return Problem(found[0].code, " ".join([*messages, "No pair is known to run all of this."]), fix), None


def recommending(choice: Choice, installed: Installed) -> str:
    keeps = installed.plugin and installed.plugin.version == choice.plugin
    shims = "" if load_record().plugins[choice.plugin].vllm == choice.vllm else ", with shims on"
    return f"The smallest change is to move {'only vLLM' if keeps else 'both'}: {choice}{shims}."


def _old_transformers(question: Question, installed: Installed) -> Problem | None:
    first, version = transformers_needed(question, installed.vllm), installed.version("transformers")
    if not (first and version and version < Version(first)):
        return None
    return Problem("transformers-mismatch", *newer_transformers(str(question.model_type), first, installed))


def newer_transformers(model_type: str, first: str, installed: Installed) -> tuple[str, str]:
    """The message and the fix."""
    wanted = wanted_of("transformers", installed) & SpecifierSet(f">={first},<{Version(first).major + 1}")
    fix = install(installed.host.pip, [f"transformers{tight(wanted)}"], installed.plugin)
    return (
        f"This pair has the model, but only transformers {first} and later read a {model_type} config.",
        fix,
    )


def smallest_change(
    question: Question, installed: Installed, matrix: Matrix, among: Container[str] | None = None
) -> Choice | None:
    """In this order it keeps CANN, keeps the plugin, needs no shims, and stays near.

    `among` limits the releases of vLLM, as a library on top of it may.
    """
    record, releases = load_record(), list(load_record().vllm)
    start = installed.plugin or record.plugins[plugin_for(installed.vllm) or record.default_plugin.version]
    cann = series(installed.host.cann or start.cann)

    def cost(pair: tuple[Plugin, str]) -> tuple[bool, bool, bool, int]:
        plugin, vllm = pair
        distance = releases.index(vllm) - releases.index(start.vllm)
        back = len(releases) * (distance < 0)  # an earlier pair loses fixes, so any later one is nearer
        return (
            series(plugin.cann) != cann,
            plugin != installed.plugin,
            vllm != plugin.vllm,
            abs(distance) + back,
        )

    native = [
        (row, row.vllm)
        for name, row in record.plugins.items()
        if name in (plugin_for(row.vllm), start.version)
    ]
    listed = [(record.plugins[plugin], vllm) for plugin, vllm in matrix.pairs if plugin in record.plugins]
    cuda = needs_cuda(question, matrix)
    for plugin, vllm in sorted([*native, *(each for each in listed if each[1] != each[0].vllm)], key=cost):
        there = Installed(Host(chip=installed.host.chip), plugin, vllm)
        if (among is not None and vllm not in among) or (cuda and cuda not in plugin.architectures):
            continue
        if support_of(question, there) == "unsupported" or any(obstacles(question, there)):
            continue
        if plugin.version not in matrix.plugins or _works(question, there, matrix):  # it starts with 0.10
            return install_pair(plugin.version, vllm, installed.host)
    return None


def needs_cuda(question: Question, matrix: Matrix) -> str | None:
    """The architecture, if vLLM's class for it did on any pair. Only a plugin with its own is then safe."""
    pairs = matrix.pairs if question.architectures else ()
    records = (
        (name, matrix.results(*pair).gained.get(name)) for pair in pairs for name in question.architectures
    )
    return next((name for name, record in records if record and record.needs == "cuda"), None)


def _works(question: Question, there: Installed, matrix: Matrix) -> bool:
    """No fault may be in the way. A pair that needs shims also needs the proofs that the question is about.

    The user can add the others with `verify`.
    """
    assert there.plugin and there.vllm
    pair = assess_releases(there.plugin.version, there.vllm, matrix)
    switches_off = {name: value for name, value in question.variables.items() if name not in switches.NAMES}
    chosen = [id for id in question.features if id not in question.by_default]
    question = replace(question, variables=switches_off, features=chosen)
    if faults_of(pair.limitations, launch_of(question, there)):
        return False
    if pair.native:
        return True
    records, architecture = pair.evidence.features, architecture_on(question, there)
    old = architecture_on(question, Installed(plugin=there.plugin, vllm=there.plugin.vllm))
    gained = pair.evidence.gained.get(architecture or "")
    if architecture != old and not (gained and gained.result == "same"):
        return False
    ids = (BASIC, "graph", *question.features)
    return all(records[id].result == "same" or not records[id].expected for id in ids)
