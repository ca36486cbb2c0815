"""Whether the installed vLLM and plugin go together, and whether a launch would be let through."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence

from packaging.version import Version

from ascend_compat.apply.launch import true_gates
from ascend_compat.declare.subjects import Launch
from ascend_compat.doctor import packages
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.problem import Problem
from ascend_compat.doctor.recipes import Choice
from ascend_compat.doctor.record import series
from ascend_compat.resolve.features import BASIC
from ascend_compat.resolve.identify import Install
from ascend_compat.support import messages
from ascend_compat.support.admit import Verdict, admit
from ascend_compat.support.assessment import Assessment
from ascend_compat.support.limitation import Limitation


def is_native(pair: Assessment, installed: Installed) -> bool:
    """Only the record knows the releases before 0.10."""
    old = installed.plugin and not pair.plugin.release and not pair.plugin.fork_of
    return pair.native or bool(old and installed.plugin and installed.plugin.vllm == installed.vllm)


def doubts(found: Verdict, launch: Launch) -> Iterator[str]:
    """Yield what the launch would warn of."""
    if allowed := [messages.title(each.subject) for each in found.allowed]:
        yield f"Broken on this pair, but allowed: {'; '.join(dict.fromkeys(allowed))}."
    if unproved := [messages.doubt(each, launch) for each in found.unproved]:
        yield f"Not proved on this pair: {'; '.join(dict.fromkeys(unproved))}."


def strict_problems(pair: Assessment, found: Verdict, nearest: Sequence[Choice]) -> Iterator[Problem]:
    if unproved := [each for each in found.refused if not (each.is_fault or each.proved_by)]:
        fix = nearest[0].script if nearest else "unset ASCEND_COMPAT_STRICT"
        yield Problem("strict", messages.no_launch(pair, unproved), fix)


def proof_problems(pair: Assessment, found: Verdict, launch: Launch) -> Iterator[Problem]:
    """Yield the refusal for what the pair requires a proof of. A fault comes first, and needs another fix."""
    if found.refused and all(each.proved_by for each in found.refused):
        message, command = messages.missing_proof(pair, found.refused, launch)
        message = f"A launch is refused for what is {message} {messages.allowing(found.refused)}"
        yield Problem("unproved", message, command or "# change the command")


def stops_every_launch(pair: Assessment) -> list[Limitation]:
    return admit(pair.limitations, Launch(features=[BASIC])).refused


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
    elif fatal := stops_every_launch(pair):
        works = "; ".join(map(str, nearest))
        yield Problem("unsupported-pair", f"{messages.no_launch(pair, fatal)} These work: {works}.", fix)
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
