"""Puts the answer together: the root error, its cause, and the ways out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import BinaryIO

from packaging.version import Version

from ascend_compat.doctor.pairing import is_native
from ascend_compat.doctor.recipes import choices
from ascend_compat.explain.diagnosis import UNSET, Diagnosis, diagnose
from ascend_compat.explain.machine import Machine, describe
from ascend_compat.explain.requests import request_problem
from ascend_compat.explain.setup import setup_problem
from ascend_compat.logs.cann import cann_cause
from ascend_compat.logs.errors import Error, Log, read_log
from ascend_compat.logs.lines import LINE_LIMIT
from ascend_compat.logs.phrases import NO_MEMORY
from ascend_compat.resolve.identify import parse
from ascend_compat.resolve.matrix import Matrix, load_matrix
from ascend_compat.text import HOW_TO_CONVERT

_CONSIDERED, _LISTED = 40, 5
_SHIMS = "This pair also needs shims, some of them for its stack, so first make sure that they were on."
_SETTING = re.compile(r"\b(HCCL|ASCEND)_[A-Z_]+")
_NO_SUSPECTS = (
    "cann-missing",  # that is about this shell, and the log's process got further
    "not-installed",
    "unsupported-pair",
    "not-pinned",
    "strict",
    "vllm-version-contradicts",
)


@dataclass(frozen=True)
class Explanation:
    error: Error | None
    diagnosis: Diagnosis | None
    machine: Machine
    others: Sequence[Error] = ()
    notes: Sequence[str] = field(default_factory=list)


def explain(stream: BinaryIO, name: str, plugin: str | None = None, vllm: str | None = None) -> Explanation:
    matrix = load_matrix()
    if plugin is not None or vllm is not None:
        describe(plugin, vllm, {}, matrix)  # refuse a bad option before reading a long log
    log = read_log(stream, name)
    machine = describe(plugin, vllm, log.facts, matrix)
    notes = list(_notes(log, machine, matrix))
    if not log.errors:
        return Explanation(None, None, machine, notes=notes)
    best = log.errors[0]
    # A version error that has a traceback, or is all there is, outranks what was logged before it.
    peers = [
        error for error in log.errors if (error.tolerated, error.survived) == (best.tolerated, best.survived)
    ]
    if not best.follows:
        peers = [error for error in peers if not error.follows and (error.files or not best.files)]
    answers = ((error, _diagnose(error, machine, matrix)) for error in peers[:_CONSIDERED])
    root, diagnosis = next(((e, d) for e, d in answers if d and d.kind != "unknown"), (best, None))
    diagnosis = diagnosis or _diagnose(best, machine, matrix) or _unrelated(best, machine, matrix)
    if root.tolerated:
        notes.append("This was logged as a warning or was handled, so it may be harmless.")
    if "\ufffd" in str(root):
        notes.append(f"Part of this error is not UTF-8 text, and cannot be shown. {HOW_TO_CONVERT}")
    others = [e for e in peers if e.files and not e.follows and e.message != root.message]
    return Explanation(root, diagnosis, machine, others[:_LISTED], notes)


def _may_lack_shims(machine: Machine) -> bool:
    pair = machine.pair
    return bool(pair and pair.shims and not pair.native and machine.starts and not machine.shims_were_on)


def _diagnose(error: Error, machine: Machine, matrix: Matrix) -> Diagnosis | None:
    if NO_MEMORY.search(f"{error} {cann_cause(error)}") or "Address already in use" in str(error):
        return Diagnosis("other", ["This is about memory or a port. The message says what ran out."])
    for kind, find in (("version", partial(request_problem, matrix=matrix)), ("setup", setup_problem)):
        if problem := find(error, machine):
            fixes = [("Run", problem.fix)] * bool(problem.fix)
            cause = [problem.message]
            if _may_lack_shims(machine) and re.match("torch|triton|transformers", problem.code):
                cause.append(_SHIMS)
            return Diagnosis(kind, cause, fixes=fixes)
    return diagnose(error, machine, matrix)


def _unrelated(error: Error, machine: Machine, matrix: Matrix) -> Diagnosis:
    if error.follows:
        return Diagnosis(
            "unknown", ["This only says that something else failed. The cause is further up the log."]
        )
    if (said := cann_cause(error)) and _SETTING.search(said):
        return Diagnosis("other", ["This is not about versions: CANN's message names a setting to change."])
    cause = ["ascend_compat does not know the cause of this error."]
    pair, vllm, variable = machine.pair, machine.vllm, machine.variable
    suspects = [each for each in machine.problems if each.code not in _NO_SUSPECTS]
    cause += [f"It may be this: {each.message}" for each in suspects]
    fixes = [("Run", each.fix) for each in suspects if each.code != "wrong-vllm"]  # its recipe follows
    truths = [
        parse(each) for each in (vllm.release if vllm else None, pair.believes if pair else None) if each
    ]
    if truths and variable is not None and parse(variable) not in truths:
        cause.append(f"But VLLM_VERSION={variable} contradicts vLLM {vllm}, and the plugin believes it.")
        fixes.append(UNSET)
    if pair and not is_native(pair, machine.installed):
        needs = " It needs shims, so make sure that they were on." if _may_lack_shims(machine) else ""
        cause.append(f"But {pair} is {pair.status}, not a native pair.{needs}")
        nearest = choices(machine.vllm, machine.plugin, matrix, machine.installed.host)
        fixes += [(f"To rule that out, install {each}", each.script) for each in nearest]
    return Diagnosis("other", cause, fixes=fixes)


def _notes(log: Log, machine: Machine, matrix: Matrix) -> Iterator[str]:
    if log.skipped:
        yield f"Skipped {log.skipped} line{'s' * (log.skipped > 1)} longer than {LINE_LIMIT} bytes."
    if machine.vllm and not machine.installed.vllm:
        known = sorted(matrix.vllm, key=Version)
        yield f"vLLM {machine.vllm} is no known release. The answer is from {known[0]} to {known[-1]}."
