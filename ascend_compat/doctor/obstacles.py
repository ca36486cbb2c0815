"""What keeps a pair from running a model or a command, by the record and the pair's results."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from packaging.version import Version

from ascend_compat.declare.subjects import WHEEL_CHIP, Launch, Model, Uses
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.question import Question
from ascend_compat.doctor.record import Kind, load_record
from ascend_compat.doctor.stack import wanted_of
from ascend_compat.resolve.features import BASIC
from ascend_compat.support import messages
from ascend_compat.support.admit import Verdict
from ascend_compat.support.assessment import Assessment

_ANY_LAUNCH = (BASIC, "preemption")


@dataclass(frozen=True)
class Obstacle:
    code: str
    message: str


def obstacles(question: Question, installed: Installed) -> Iterator[Obstacle]:
    """Nothing is held against a vLLM that is no release: the record does not know what it has."""
    plugin, vllm, record = installed.plugin, installed.vllm, load_record()
    if plugin and question.chip and question.chip not in plugin.chips:
        yield Obstacle("chip-missing", f"vllm-ascend {plugin.version} has no build for the {question.chip}.")
    architecture = architecture_on(question, installed)
    if vllm and question.architectures and not architecture:
        yield Obstacle("model-missing", lacks("architectures", question.architectures[0], vllm))
    elif vllm and (first := transformers_needed(question, vllm)) and not _allows(installed, first):
        needs = f"The model type {question.model_type} needs transformers {first}, which this pair rules out."
        yield Obstacle("model-missing", needs)
    for flag in question.flags if vllm else ():
        meant = known_flag(flag)
        # argparse takes the start of a name too, unless that is itself a flag that has gone.
        names = (
            [meant]
            if meant in record.names("flags")
            else [n for n in record.names("flags") if n.startswith(meant)]
        )
        if not any(vllm in record.having("flags", name) for name in names):
            yield Obstacle("flag-missing", lacks("flags", meant, vllm))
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
        chip=question.chip or installed.host.chip or WHEEL_CHIP,
        command=question.command,
    )


def known_flag(flag: str) -> str:
    """A switch has a `--no-` form too."""
    return flag if flag in load_record().names("flags") else re.sub("^--no-", "--", flag)


def lacks(kind: Kind, name: str, vllm: str | None) -> str:
    """When the name came or went, as seen from one release."""
    record = load_record()
    having, title = record.having(kind, name), re.sub(r"(\w+):(.*)", r"\1 parser \2", name)
    if not having:
        alike = difflib.get_close_matches(name, record.names(kind), 1, 0.85)
        hint = f" Did you mean {alike[0].rpartition(':')[2]}?" if alike else ""
        return f"No vLLM from {next(iter(record.vllm))} to {[*record.vllm][-1]} has {title}.{hint}"
    if not vllm:
        end = "on" if having[-1] == [*record.vllm][-1] else f"to {having[-1]}"
        return f"vLLM has {title} from {having[0]} {end}."
    later = [each for each in having if Version(each) > Version(vllm)]
    when = f"it arrives in {later[0]}" if later else f"the last release with it is {having[-1]}"
    return f"vLLM {vllm} has no {title}: {when}."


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
