"""Prepares a user's own command: its flags are made plain, and its model's small files are copied."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ascend_compat.verify.environment import Environment
from ascend_compat.verify.inside.server import _flags
from ascend_compat.verify.launch import Launcher
from ascend_compat.verify.process import Failure
from ascend_compat.verify.rehearsal.command import Command
from ascend_compat.verify.rehearsal.command_plan import read_command
from ascend_compat.verify.rehearsal.run import launcher_for


def given_in(pair: Launcher, command: Command, folder: str | None) -> dict[str, Any]:
    """Return the command's flags as the pair's own parser reads them. The model is copied into `folder`."""
    job = {"arguments": list(command.arguments), "folder": folder}
    return dict(read_command(pair, "own_model", job, command)["given"])


def with_a_copy(env: Environment, command: Command, folder: str, *, shims: bool) -> Command:
    """Return a command that serves a copy of the model. If the pair cannot even start, nothing changes."""
    try:
        given = given_in(launcher_for(env, command, shims=shims), command, folder)
    except Failure:  # the rehearsal will meet the same error, and report it
        return command
    return replace(command, arguments=[given.pop("model"), *_flags(given)])
