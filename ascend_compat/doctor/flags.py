"""Whether a release of vLLM takes a command's flags, and how to correct those that it does not."""

from __future__ import annotations

import contextlib
import re
import shlex
from collections.abc import Iterator, Sequence

from packaging.version import Version

from ascend_compat.command.grammar import grammar, releases
from ascend_compat.command.reading import read
from ascend_compat.command.spelling import RejectedError
from ascend_compat.command.successors import ADVICE, successor_of
from ascend_compat.doctor.installed import Installed
from ascend_compat.doctor.problem import Obstacle
from ascend_compat.doctor.question import Question
from ascend_compat.doctor.record import lacks, load_record

OMNI = "--omni"


def flag_obstacles(question: Question, installed: Installed) -> Iterator[Obstacle]:
    vllm, plugin = installed.vllm, installed.plugin.version if installed.plugin else None
    if OMNI in (*question.arguments, *question.flags):  # vllm-omni reads the command, and adds many flags
        yield from _omni(installed)
        return
    unknown: Sequence[str] = ()
    # Of a vLLM whose parser is not recorded, only a mistake that every other one rejects is known.
    if question.arguments and (vllm in releases() or not question.reading):
        release = vllm if vllm and vllm in releases() else releases()[-1]
        try:
            unknown = read(question.arguments, grammar(release, plugin)).unknown
        except RejectedError as error:
            yield _rejection(question, error, release, plugin)
    elif vllm:
        unknown = [flag for flag in question.flags if not _is_among_the_names(flag, vllm)]
    for flag in unknown:
        yield _unknown(known_flag(flag), question, str(vllm))
    for misfit in question.misfits:
        yield Obstacle("command-misfit", f"vLLM would stop as it starts: {misfit}.", "# correct the command")


def _rejection(question: Question, error: RejectedError, release: str, plugin: str | None) -> Obstacle:
    message = f"vLLM {release} would reject this command: {error}{'' if str(error)[-1] == '?' else '.'}"
    for later in releases()[releases().index(release) + 1 :] if question.reading else ():
        with contextlib.suppress(RejectedError):
            if not read(question.arguments, grammar(later, plugin)).unknown:
                return Obstacle("command-rejected", f"{message} vLLM {later} takes it.")
    return Obstacle("command-rejected", message, "# correct the command")


def _omni(installed: Installed) -> Iterator[Obstacle]:
    if installed.distributions and not installed.version("vllm-omni"):
        message = f"{OMNI} hands the command to vllm-omni, which is not installed."
        yield Obstacle("flag-missing", message, f"# install the vllm-omni for vLLM {installed.vllm}")


def _unknown(flag: str, question: Question, vllm: str) -> Obstacle:
    """Only a flag that a later vLLM adds is a reason to move."""
    having, message = load_record().having("flags", flag), lacks("flags", flag, vllm)
    if having and Version(having[-1]) > Version(vllm):
        return Obstacle("flag-missing", message)
    if heir := vllm in releases() and successor_of(flag, grammar(vllm)):
        renamed = [_renamed(word, flag, heir) for word in question.command]
        fix = shlex.join(renamed) if renamed != question.command else f"# write {heir}"
        return Obstacle("flag-missing", f"vLLM {vllm} has no {flag}: it is now written {heir}.", fix)
    if flag in ADVICE:
        return Obstacle("flag-missing", message, f"# in place of {flag}, {ADVICE[flag]}")
    return Obstacle("flag-missing", message, f"# {'remove' if having else 'correct or remove'} {flag}")


def _renamed(word: str, old: str, new: str) -> str:
    name, equals, value = word.partition("=")
    spellings = {old: new, f"--no-{old[2:]}": f"--no-{new[2:]}"}
    return spellings.get(name.replace("_", "-"), name) + equals + value


def _is_among_the_names(flag: str, vllm: str) -> bool:
    """argparse takes the start of a name too, unless that is itself a flag that has gone."""
    record, meant = load_record(), known_flag(re.sub(r"^-O\d$", "-O", flag))
    known = record.names("flags")
    names = [meant] if meant in known else [name for name in known if name.startswith(meant)]
    return any(vllm in record.having("flags", name) for name in names)


def known_flag(flag: str) -> str:
    """A switch has a `--no-` form too."""
    known, plain = load_record().names("flags"), re.sub("^--no-", "--", flag)
    return plain if flag not in known and any(name.startswith(plain) for name in known) else flag
