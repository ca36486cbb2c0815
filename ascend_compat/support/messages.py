"""Makes sentences from limitations. No code reads them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ascend_compat.declare.subjects import Launch, Model, Option, RequestField, Route, Subject, Uses, Variable
from ascend_compat.resolve.features import BASIC, feature
from ascend_compat.support import proof
from ascend_compat.support.assessment import Assessment
from ascend_compat.support.limitation import Cause, Limitation
from ascend_compat.support.sources import Site
from ascend_compat.switches import NEW_MODEL

_VERBS = {
    Cause.WRONG_OUTPUT: "gives wrong output",
    Cause.CRASH: "crashes",
    Cause.IGNORED: "would be ignored",
    Cause.NOT_BRIDGED: "does not work",
    Cause.UNPROVED: "has not been proved",
}


def title(subject: Subject) -> str:
    """Return a subject's name, with what turns it on if it is a feature."""
    parts = subject.parts
    return " with ".join(
        f"{part.feature} ({feature(part.feature).flag})" if isinstance(part, Uses) else part.name
        for part in parts
    )


def doubt(limitation: Limitation, launch: Launch) -> str:
    """Return an item for a list of what is not proved."""
    if isinstance(limitation.subject, proof.AnyModel):
        return f"the architecture {next(iter(launch.architectures))}"
    if limitation.evidence.source == "finding":
        return f"{title(limitation.subject)}, which a known break may affect"
    if isinstance(limitation.subject, Model):
        return f"{limitation.subject.name} ({evidence(limitation)})"
    return title(limitation.subject)


def evidence(limitation: Limitation) -> str:
    text, shim = limitation.evidence.text.rstrip("."), limitation.evidence.shim
    return f"{text} (shim {shim})" if shim else text


def causes(pair: Assessment, limitations: Iterable[Limitation]) -> str:
    """Return one sentence for each subject. A fault is named rather than a missing proof."""
    first: dict[str, Limitation] = {}
    for each in sorted(limitations, key=lambda each: not each.is_fault):
        first.setdefault(each.subject.id, each)
    sentences = [
        f"{title(each.subject)} {_VERBS[each.cause]} on {pair}: {evidence(each)}." for each in first.values()
    ]
    if not all(each.is_fault or each.proved_by for each in first.values()):
        sentences.append("ASCEND_COMPAT_STRICT refuses what is not proved.")
    return " ".join(sentences)


def refusal(pair: Assessment, limitations: Sequence[Limitation]) -> str:
    """Return what is wrong, what to do about it, and how to go on regardless."""
    message = f"{causes(pair, limitations)} {remedy(pair, limitations)}"
    return (
        f"{message} {allowing(limitations)}" if all(each.can_be_allowed for each in limitations) else message
    )


def missing_proof(
    pair: Assessment, limitations: Sequence[Limitation], launch: Launch
) -> tuple[str, str | None]:
    """Return what is not proved, and the command that would prove it, if `verify` can prove any of it."""
    ways = [(each, proof.scenarios_for(each.subject, launch, pair.native_results)) for each in limitations]
    scenarios = [id for _, ids in ways for id in ids or ()]
    rehearses = any(ids is None for _, ids in ways)
    message = (
        f"not proved on {pair}: {'; '.join(dict.fromkeys(doubt(each, launch) for each in limitations))}."
    )
    if beyond := [each.subject.id for each, ids in ways if ids == []]:
        message += f" `verify` cannot prove {', '.join(dict.fromkeys(beyond))}."
    can_prove = scenarios or rehearses
    return message, proof.command(pair.plugin, pair.vllm, scenarios, rehearses, launch) if can_prove else None


def refusal_for_want_of_proof(pair: Assessment, limitations: Sequence[Limitation], launch: Launch) -> str:
    """The command has a line of its own, so that it can be copied."""
    message, command = missing_proof(pair, limitations, launch)
    lines = [f"this launch uses what is {message} {allowing(limitations)}"]
    if command:
        where = " on this machine" if launch.chip == proof.ONLY_ON_CARDS else ", which needs no NPU"
        lines += [f"To prove it, run this command{where}. Then launch again:", f"    {command}"]
    return "\n".join(lines)


def allowing(limitations: Iterable[Limitation]) -> str:
    words = dict.fromkeys(NEW_MODEL if each.new_model else each.subject.id for each in limitations)
    return f"To go on regardless, set ASCEND_COMPAT_ALLOW={','.join(words)}."


def no_launch(pair: Assessment, limitations: Sequence[Limitation]) -> str:
    """Return why even the plainest launch is refused."""
    if fault := next((each for each in limitations if each.is_fault), None):
        return f"{pair} is unsupported: {evidence(fault)}."
    if pair.status == "unverified":
        return f"{pair} is unverified, which ASCEND_COMPAT_STRICT refuses."
    return causes(pair, limitations)


def met_break(pair: Assessment, limitation: Limitation) -> str:
    """Return the refusal for a launch that has run into broken code of the plugin's."""
    found = f"this launch has met a known break of {pair}, which no shim covers: {evidence(limitation)}."
    return f"{found} {remedy(pair, [limitation])}"


def remedy(pair: Assessment, limitations: Sequence[Limitation]) -> str:
    """Return what to change in the launch, and the nearby pairs that have none of these limitations."""
    subjects = [each.subject for each in limitations]
    steps = list(dict.fromkeys(filter(None, map(_change, subjects))))
    # The plugin's own vLLM is older, so it may lack a model or a setting altogether.
    needs_this_vllm = any(each.new_model for each in limitations) or any(
        isinstance(part, (Option, RequestField, Route, Variable)) for each in subjects for part in each.parts
    )
    others = [
        str(other)
        for other in pair.alternatives
        if (other.vllm.release == pair.vllm.release or not needs_this_vllm)
        and not any(each.subject in subjects for each in other.limitations)
    ]
    change = " and ".join(steps)
    move = f"use {' or '.join(others)}" if others else "try a later vllm-ascend"
    sentence = f"{change}, or {move}." if change else f"{move}."
    return sentence[0].upper() + sentence[1:]


def _change(subject: Subject) -> str | None:
    for part in subject.parts:
        if isinstance(part, Option):
            return f"remove {part.name}"
        if isinstance(part, Variable):
            return f"unset {part.name}"
        if isinstance(part, RequestField):
            return f"leave {part.name} out of the request"
    features = [part.feature for part in subject.parts if isinstance(part, Uses) and part.feature != BASIC]
    optional = [id for id in features if not feature(id).in_model]
    return f"turn off {optional[0]}" if optional else None


def by_kind(limitations: Iterable[Limitation]) -> dict[str, list[str]]:
    """Return the names of what is refused, as `features`, `models` and `settings`."""
    kinds: dict[str, dict[str, None]] = {"features": {}, "models": {}, "settings": {}}
    for each in limitations:
        if each.is_fault and not isinstance(each.subject, Site):
            kinds[_kind(each.subject)][each.subject.name] = None
    return {kind: sorted(names, key=str.lower) for kind, names in kinds.items() if names}


def _kind(subject: Subject) -> str:
    if any(isinstance(part, Model) for part in subject.parts):
        return "models"
    if any(isinstance(part, (Option, RequestField, Route, Variable)) for part in subject.parts):
        return "settings"
    return "features"
