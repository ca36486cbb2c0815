"""Whether the installed vLLM and plugin go together, and whether a launch would be let through."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence

from packaging.version import Version

from ascend_compat import switches
from ascend_compat.apply.guard import allowed
from ascend_compat.apply.launch import refusal, true_gates
from ascend_compat.doctor import packages
from ascend_compat.doctor.commands import Choice
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.problem import Problem
from ascend_compat.doctor.question import Question
from ascend_compat.doctor.record import series
from ascend_compat.resolve.features import BASIC
from ascend_compat.resolve.identify import Install
from ascend_compat.support.assessment import Assessment
from ascend_compat.support.models import model_verdict

_ANY_LAUNCH = (BASIC, "preemption")


def is_native(pair: Assessment, installed: Installed) -> bool:
    """Only the record knows the releases before 0.10."""
    old = installed.plugin and not pair.plugin.release and not pair.plugin.fork_of
    return pair.native or bool(old and installed.plugin and installed.plugin.vllm == installed.vllm)


def doubts(pair: Assessment, question: Question) -> Iterator[str]:
    """What a launch would be warned of."""
    ids = [id for id in question.features if not pair.native and pair.features[id] == "unproved"]
    if ids:
        yield f"Not proved on this pair: {', '.join(ids)}."
    verdicts = (model_verdict(pair, name) for name in question.architectures)
    yield from (verdict.message for verdict in verdicts if verdict and not verdict.broken)


def strict_problems(pair: Assessment, question: Question, nearest: Sequence[Choice]) -> Iterator[Problem]:
    fix = nearest[0].script if nearest else "unset ASCEND_COMPAT_STRICT"
    features = [id for id in dict.fromkeys([*_ANY_LAUNCH, *question.features]) if id not in allowed()]
    models = () if switches.NEW_MODEL in allowed() else question.architectures
    if cause := refusal(pair):
        yield Problem("strict", f"{cause}.", fix)
    elif found := list(doubts(pair, Question(models, features=features))):
        yield Problem("strict", f"{' '.join(found)} ASCEND_COMPAT_STRICT refuses that.", fix)


def pair_problems(
    vllm: Install | None,
    plugin: Install | None,
    pair: Assessment | None,
    installed: Installed,
    nearest: Sequence[Choice],
) -> Iterator[Problem]:
    if not nearest:
        return
    fix, own = nearest[0].script, installed.plugin
    if not pair:
        missing = [
            name for name, there in zip(packages.TITLES.values(), (vllm, plugin), strict=True) if not there
        ]
        yield Problem("not-installed", f"{sys.executable} has no {' and no '.join(missing)}.", fix)
    elif pair.status == "unsupported":
        works = "; ".join(map(str, nearest))
        reason = (pair.reason or "").rstrip(".")
        yield Problem("unsupported-pair", f"{pair} is unsupported: {reason}. These work: {works}.", fix)
    elif pair.plugin.pin and not pair.plugin.release:
        yield Problem(
            "not-pinned",
            f"This vllm-ascend checkout is written for vLLM v{pair.plugin.written_for} or commit "
            f"{pair.plugin.pin}, as its pin files say. vLLM {pair.vllm} is neither.",
            fix,
        )
    elif pair.status == "unverified" and own and installed.vllm and _beyond_shims(own.vllm, installed.vllm):
        message = (
            f"vllm-ascend {own.version} is written for vLLM {own.vllm}, and no shim takes it to "
            f"{installed.vllm}."
        )
        yield Problem("wrong-vllm", message, fix)


def _beyond_shims(own: str, vllm: str) -> bool:
    """Shims take a plugin to a later vLLM, and start with 0.10."""
    return series(vllm) < series(own) or (Version(own).release < (0, 10) and vllm != own)


def needs_shims(pair: Assessment) -> bool:
    return bool((pair.shims and not pair.native) or true_gates(pair))
