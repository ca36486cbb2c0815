"""What can be said of a command before `verify` spends a minute on it."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace

from ascend_compat.command.grammar import grammar, releases
from ascend_compat.command.reading import asks_for_help, read
from ascend_compat.command.spelling import RejectedError
from ascend_compat.doctor.flags import OMNI, flag_obstacles
from ascend_compat.doctor.installed import elsewhere
from ascend_compat.doctor.obstacles import obstacles
from ascend_compat.doctor.question import Question, ask
from ascend_compat.errors import CompatError
from ascend_compat.resolve.identify import Install

_CERTAIN = ("quantisation-missing", "chip-missing", "known-problem")


def refusal(arguments: Sequence[str], vllm: Install, plugin: Install, chip: str | None) -> str | None:
    """Return why the plugin would refuse this launch, if its release and the model's folder already show it.

    Raises CompatError for a mistake in the command. Edited code may differ from the record, so it is run.
    """
    if asks_for_help(arguments) or OMNI in arguments:
        word = OMNI if OMNI in arguments else "--help"
        raise CompatError(f"with {word}, `vllm serve` does not start vLLM's own server. Leave it out.")
    installed = elsewhere(vllm, plugin)
    installed = replace(installed, host=replace(installed.host, chip=chip))
    release = installed.vllm if installed.vllm in releases() else releases()[-1]
    model = None
    with contextlib.suppress(RejectedError):  # a --config file that cannot be read raises another error
        model = read(arguments, grammar(str(release), plugin.release)).model
    if vllm.exact and plugin.exact and installed.vllm == release:
        for mistake in flag_obstacles(Question(arguments=arguments), installed):
            raise CompatError(mistake.message)
    if not (
        plugin.exact and model and os.path.isfile(os.path.join(os.path.expanduser(model), "config.json"))
    ):
        return None
    question = ask(None, arguments, chip, installed)
    for misfit in question.misfits:  # scaling the model down might hide it
        raise CompatError(f"vLLM would stop as it starts: {misfit}.")
    return next((each.message for each in obstacles(question, installed) if each.code in _CERTAIN), None)
