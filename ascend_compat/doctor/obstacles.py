"""What keeps a pair from running a model or a command, by the record and the pair's results."""

from __future__ import annotations

import re
from collections.abc import Iterator

from packaging.version import Version

from ascend_compat.declare.subjects import WHEEL_CHIP, Launch, Model, Uses
from ascend_compat.doctor import quantisation
from ascend_compat.doctor.flags import flag_obstacles
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.known_problems import known_problems
from ascend_compat.doctor.problem import Obstacle
from ascend_compat.doctor.question import Question
from ascend_compat.doctor.record import lacks, load_record
from ascend_compat.doctor.stack import wanted_of
from ascend_compat.resolve.features import BASIC
from ascend_compat.support import messages
from ascend_compat.support.admit import Verdict
from ascend_compat.support.assessment import Assessment

_ANY_LAUNCH = (BASIC, "preemption")


def obstacles(question: Question, installed: Installed) -> Iterator[Obstacle]:
    """Nothing is held against a vLLM that is no release: the record does not know what it has."""
    plugin, vllm, record = installed.plugin, installed.vllm, load_record()
    yield from flag_obstacles(question, installed)  # as in a launch, the parser speaks first
    if plugin and question.chip and question.chip not in plugin.chips:
        yield Obstacle("chip-missing", f"vllm-ascend {plugin.version} has no build for the {question.chip}.")
    architecture = architecture_on(question, installed)
    if vllm and question.architectures and not architecture:
        yield Obstacle("model-missing", lacks("architectures", question.architectures[0], vllm))
    elif vllm and (first := transformers_needed(question, vllm)) and not _allows(installed, first):
        needs = f"The model type {question.model_type} needs transformers {first}, which this pair rules out."
        yield Obstacle("model-missing", needs)
    scheme = question.quantisation
    if plugin and scheme and (refusal := quantisation.refusal(scheme, plugin, _chip(question, installed))):
        yield Obstacle("quantisation-missing", refusal)
    for known in known_problems(launch_of(question, installed), installed):
        if known.stops:
            yield Obstacle("known-problem", str(known))
    for parser in question.parsers if vllm else ():
        if vllm not in record.having("parsers", parser):
            yield Obstacle("flag-missing", lacks("parsers", parser, vllm))


def refusals(pair: Assessment, found: Verdict) -> Iterator[Obstacle]:
    """Yield the faults for which the launch would be refused. A pair that cannot start is reported apart."""
    for each in found.refused:
        if each.is_fault and each.subject != Uses(BASIC):
            about_model = any(isinstance(part, Model) for part in each.subject.parts)
            yield Obstacle("model-broken" if about_model else "feature-broken", messages.causes(pair, [each]))


def launch_of(question: Question, installed: Installed) -> Launch:
    return Launch(
        features=[*_ANY_LAUNCH, *question.features],
        architectures=[*question.architectures, *filter(None, [architecture_on(question, installed)])],
        options=question.options,
        variables=question.variables,
        version_of=installed.version,
        config_loads=question.own_config_class,
        features_complete=True,
        dtype=question.dtype,
        chip=_chip(question, installed),
        command=question.command,
    )


def support_of(question: Question, installed: Installed) -> str | None:
    """Return the model's status in the plugin's own table, for this chip. None if it is not listed."""
    chip, table = _chip(question, installed), installed.plugin.models if installed.plugin else {}
    for status, by_chip in table.items():
        if set(question.architectures) & set(by_chip.get(chip, "").split()):
            return status
    return None


def reports(question: Question, installed: Installed) -> Iterator[tuple[str, bool]]:
    """Yield what the plugin's own docs say of the launch, each with whether it is a reason for doubt."""
    if installed.plugin and question.architectures:
        status, name = support_of(question, installed), question.architectures[0]
        table = f"The table of models of vllm-ascend {installed.plugin.version}"
        said = f"lists {name} as {status}" if status else f"does not list {name}"
        yield f"{table} {said} on the {_chip(question, installed)}.", status == "unsupported"
    for known in known_problems(launch_of(question, installed), installed):
        if not known.stops:
            yield str(known), True


def _chip(question: Question, installed: Installed) -> str:
    return question.chip or installed.host.chip or WHEEL_CHIP


def architecture_on(question: Question, installed: Installed) -> str | None:
    """vLLM makes a pooling model out of the one that generates."""
    own = installed.plugin.architectures if installed.plugin else ()
    for name in question.architectures:
        for each in (name, re.sub(r"(Model|For\w+Classification)$", "ForCausalLM", name)):
            if each in own or installed.vllm in load_record().having("architectures", each):
                return each
    return None


def transformers_needed(question: Question, vllm: str | None) -> str | None:
    """None if vLLM reads the config itself, or if nothing is known of its type."""
    record, model_type = load_record(), question.model_type or ""
    return None if vllm in record.having("model_types", model_type) else record.first_transformers(model_type)


def _allows(installed: Installed, first: str) -> bool:
    """A range with no upper bound was written before the next major release, which breaks it."""
    wanted, version = wanted_of("transformers", installed), installed.version("transformers")
    named = [Version(rule.version.removesuffix(".*")) for rule in wanted if rule.operator not in ("<", "!=")]
    major = max((each.major for each in named), default=Version(first).major)
    fitting = [each for each in wanted.filter([*named, Version(first)]) if each.major <= major]
    return any(each >= Version(first) for each in [*fitting, *filter(None, [version])])
