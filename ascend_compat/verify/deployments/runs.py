"""Reduces each server of a deployment to what outlasts scaling down, so that equal ones share a run."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ascend_compat.declare.feature import Chip
from ascend_compat.errors import CompatError
from ascend_compat.verify.deployments import models
from ascend_compat.verify.deployments.files import Deployment, Server
from ascend_compat.verify.environment import Environment
from ascend_compat.verify.inside.peers import REAL_RANKS, rank_count
from ascend_compat.verify.layers import digest
from ascend_compat.verify.rehearsal import command

#: Paths on the machine of the plugin's job, the seed, and what only the publisher's files could serve.
_NOT_AT_HAND = re.compile(
    r"model|allowed_local_media_path|chat_template|profiler_config|kv_cache_memory|seed"
    r"|tokenizer_mode|trust_remote_code"
)


@dataclass(frozen=True)
class Run:
    """One server to rehearse, with all that decides its result."""

    chip: Chip
    model: Mapping[str, Any]
    description: Mapping[str, Any] | None
    drafter: Mapping[str, Any] | None
    settings: Mapping[str, Any]
    """The flags by the names of their settings. A switch is True, and JSON is parsed."""
    variables: Mapping[str, str]

    @cached_property
    def name(self) -> str:
        """Changes whenever anything in the run does."""
        return f"{self.model['architecture']}-{digest(json.dumps(asdict(self), sort_keys=True))[:8]}"


def runs_of(deployment: Deployment, env: Environment) -> list[Run]:
    """Return a run for each role. Raises CompatError if the stand-in cannot keep a deployment's meaning."""
    known = _names_in(env.plugin.package_dir, "**/*.py") | _names_in(env.vllm.package_dir, "envs.py")
    runs = (_run(deployment, server, known) for server in deployment.servers)
    return list({run.name: run for run in runs}.values())


@cache
def _names_in(package: Path, files: str) -> set[str]:
    """Return the variables that these files may read. The plugin's jobs set many that no longer exist."""
    texts = (file.read_text(encoding="utf-8") for file in package.glob(files))
    return {name for text in texts for name in re.findall(r"[\"']([A-Z][A-Z0-9_]+)[\"']", text)}


def _run(deployment: Deployment, server: Server, known: set[str]) -> Run:
    given = _settings(server.arguments)
    if int(given.get("pipeline_parallel_size", 1)) > 1 and rank_count(given) > REAL_RANKS:
        raise CompatError("the stand-in runs a pipeline only as two stages of one rank each")
    connector = given.get("kv_transfer_config", {})
    if "MooncakeLayerwise" in json.dumps(connector) and connector["kv_role"] == "kv_producer":
        raise CompatError("its prefill node sends each layer to a decode node, and a role runs alone here")
    settings = {name: each for name, each in command.kept(given).items() if not _NOT_AT_HAND.fullmatch(name)}
    drafts = settings.get("speculative_config", {})
    drafter = models.drafter_of(drafts["method"], deployment.model) if drafts.pop("model", None) else None
    variables = command.choosing_code(
        {name: each for name, each in server.variables.items() if name in known}
    )
    variables.pop("VLLM_USE_MODELSCOPE", None)
    model = deployment.model
    return Run(
        deployment.chip, models.model_of(model), models.description_of(model), drafter, settings, variables
    )


def _settings(arguments: Sequence[str]) -> dict[str, Any]:
    """The plugin's files give each flag at most one value. As in vLLM, the last of a repeated flag counts."""
    settings: dict[str, Any] = {}
    for word, following in zip(arguments, [*arguments[1:], "--"], strict=True):
        if word.startswith("--"):
            name, value = word[2:].replace("-", "_"), True if following.startswith("--") else following
            settings.pop(name.removeprefix("no_") if name.startswith("no_") else f"no_{name}", None)
            settings[name] = json.loads(following) if following.startswith("{") else value
    return {
        name: each for name, each in settings.items() if not (name.endswith("_parallel_size") and each == "1")
    }
