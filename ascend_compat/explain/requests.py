"""A launch that asks for a model, a flag or a parser that its vLLM does not have."""

from __future__ import annotations

import re
from dataclasses import replace

from packaging.version import Version

from ascend_compat.doctor import answer, frameworks
from ascend_compat.doctor.flags import OMNI, known_flag
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.obstacles import launch_of, refusals
from ascend_compat.doctor.problem import Problem
from ascend_compat.doctor.question import Question, flags_among
from ascend_compat.doctor.recipes import install_pair
from ascend_compat.doctor.record import Kind, lacks, load_record
from ascend_compat.explain.machine import Machine
from ascend_compat.logs.errors import Error
from ascend_compat.resolve.matrix import Matrix
from ascend_compat.support.admit import admit


def request_problem(error: Error, machine: Machine, matrix: Matrix) -> Problem | None:
    if not (asked := _asked(str(error))):
        return _value(str(error), machine)
    question, kind, name = asked
    installed = machine.installed
    if OMNI in question.flags:
        return _omni(installed, matrix)
    pair = machine.pair
    refused = refusals(pair, admit(pair.limitations, launch_of(question, installed))) if pair else ()
    found, _ = answer.problem(question, installed, refused, matrix)
    if found:
        return found
    first = load_record().first_transformers(question.model_type or "")
    if installed.vllm and first and first != "0" and not installed.version("transformers"):
        return Problem(
            "transformers-mismatch", *answer.newer_transformers(str(question.model_type), first, installed)
        )
    said = lacks(kind, name, None)
    if installed.vllm in load_record().having(kind, name):
        said += f" So the vLLM that ran is not {installed.vllm}, or the rest of the command is at fault."
        return Problem("not-this-vllm", said, "ascend-compat doctor -- vllm serve MODEL FLAGS")
    choice = load_record().having(kind, name) and answer.smallest_change(
        question, Installed(installed.host), matrix
    )
    own = " A model that brings its own code needs --trust-remote-code." * (kind == "model_types")
    return Problem("not-in-vllm", said + own, choice.script if choice else "")


def _omni(installed: Installed, matrix: Matrix) -> Problem:
    """vllm-omni replaced the `vllm` program, until vLLM itself began to hand this flag over."""
    having = load_record().having("flags", OMNI)
    message = f"{OMNI} belongs to vllm-omni. vLLM hands the command over to it from {having[0]} on."
    if mismatch := next(
        (each for each in frameworks.problems(installed, matrix) if "omni" in each.message), None
    ):
        return replace(mismatch, message=f"{message} {mismatch.message}")
    return Problem(
        "flag-missing", f"{message} Before that, use vllm-omni's own program.", "vllm-omni serve MODEL --omni"
    )


def _value(text: str, machine: Machine) -> Problem | None:
    if not (found := re.search(r"argument (--[\w-]+)\S*: invalid choice: '(.*?)'", text)):
        return None
    message = f"This pair has no value {found[2]} for {found[1]}. Check the spelling."
    if "ascend" in found[2]:
        message += " This one is added by the plugin, so see first that doctor finds the plugin loading."
    plugin = load_record().default_plugin
    older = machine.installed.vllm and Version(machine.installed.vllm) < Version(plugin.vllm)
    recipe = install_pair(plugin.version, plugin.vllm, machine.installed.host).script if older else ""
    return Problem("flag-missing", message + " A later pair may have it." * bool(older), recipe)


def _asked(text: str) -> tuple[Question, Kind, str] | None:
    """With the first name that the error holds against it."""
    if found := re.search(r"model type `?([\w-]+)`? but Transformers does not", text):
        names = load_record().architectures_of(found[1])
        question = Question(names, found[1])
        return (question, "architectures", names[0]) if names else (question, "model_types", found[1])
    if found := re.search(
        r"Model architectures? \[?(.*?)\]? (?:are|is) not supported|architecture (\w+) was supported", text
    ):
        names = re.findall(r"\w+", found[found.lastindex or 0])
        return (Question(names), "architectures", names[0]) if names else None
    if found := re.search(r"(\w+) has no vLLM implementation", text):
        return Question([found[1]]), "architectures", found[1]
    if found := re.search(r"error: unrecognized arguments: (.*)", text):
        flags = flags_among(found[1].split())
        return (Question(flags=flags), "flags", known_flag(flags[0])) if flags else None
    pattern = (
        r"(?:invalid (tool) call parser: |(reasoning) (?:parser|helper):? '?|--(tool"
        r"|reasoning)\S+parser: invalid choice: ')([\w.-]+)"
    )
    if found := re.search(pattern, text, re.IGNORECASE):
        parser = f"{(found[1] or found[2] or found[3]).lower()}:{found[4]}"
        return Question(parsers=[parser]), "parsers", parser
    return None
