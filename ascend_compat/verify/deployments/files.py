"""Reads a release's deployments from its sdist: for each, the model, the chip and the servers to start."""

from __future__ import annotations

import re
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path
from string import Template
from typing import Any

import yaml
from packaging.version import Version

from ascend_compat.declare.feature import Chip
from ascend_compat.sources import archive
from ascend_compat.sources.cache import cached

#: Where releases keep them. Each release has one of these folders.
_FOLDERS = ("tests/SIT/cases", "tests/e2e/cases", "tests/e2e/nightly")
#: The files here say on which machine each deployment runs.
_JOBS = ".github/workflows/configs"
_CHIP = re.compile(r"(?<![a-z0-9])(a2|a3|a5|310p)(b3)?(?![a-z0-9])", re.IGNORECASE)
_USUAL_CHIP = "A3"


@dataclass(frozen=True)
class Server:
    """One `vllm serve` of a deployment."""

    arguments: Sequence[str]
    """The flags, without the model."""
    variables: Mapping[str, str]


@dataclass(frozen=True)
class Deployment:
    name: str
    """The name of its file. Where that holds several cases, a colon and the name of the case follow."""
    model: str
    """The name of the checkpoint, without its publisher."""
    chip: Chip
    servers: Sequence[Server]


def deployments_of(release: str) -> list[Deployment]:
    """Return the deployments of a release of vllm-ascend, by name. Its sdist is downloaded once."""
    return read(cached(f"deployments-{release}", lambda scratch: _fetch(release, scratch)))


def _fetch(release: str, scratch: Path) -> Path:
    from ascend_compat.sources import index

    file = index.download("vllm-ascend", Version(release), scratch)
    top = archive.extract(file, scratch / "all", f"vllm-ascend {release}", frozenset({"csrc", "docs"}))
    kept = scratch / "kept"
    kept.mkdir()
    for source in (file for folder in (*_FOLDERS, _JOBS) for file in (top / folder).rglob("*.yaml")):
        (target := kept / source.relative_to(top)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    return kept


def read(root: Path) -> list[Deployment]:
    """Return the deployments in a source tree of vllm-ascend."""
    machines = {name: machine for file in sorted(root.glob(f"{_JOBS}/*ly_config.yaml"))
                for name, machine in _machines(_load(file), "")}  # fmt: skip
    found = []
    for file in (file for folder in _FOLDERS for file in (root / folder).rglob("*.yaml")):
        chip = _chip(machines.get(file.name, ""), file.stem)
        cases = list(_cases(_load(file)))
        names = [case for case, *_ in cases]
        for number, (case, model, servers) in enumerate(cases, 1):
            name = (
                file.stem if len(cases) == 1 else f"{file.stem}:{case if names.count(case) == 1 else number}"
            )
            found.append(Deployment(name, model.rpartition("/")[2], chip, servers))
    return sorted(found, key=lambda deployment: deployment.name)


def _load(file: Path) -> Any:
    return yaml.load(file.read_bytes(), yaml.CSafeLoader)


def _machines(jobs: Any, section: str) -> Iterator[tuple[str, str]]:
    """Yield each file that a job names, with the label of its runner and its section, such as `a3`."""
    if isinstance(jobs, list):
        for job in jobs:
            yield from _machines(job, section)
    elif isinstance(jobs, dict) and "config_file_path" in jobs:
        yield Path(jobs["config_file_path"]).name, f"{jobs.get('os', '')} {section}"
    elif isinstance(jobs, dict):
        for key, part in jobs.items():
            yield from _machines(part, section or key)


def _chip(machine: str, file_name: str) -> Any:
    """A file that no job runs at present mostly has its chip in its name."""
    found = _CHIP.search(machine) or _CHIP.search(file_name)
    return found[1].upper() if found else _USUAL_CHIP


def _cases(document: Any) -> Iterator[tuple[str, str, list[Server]]]:
    """Yield the name, the model and the servers of each case in a file. There are three layouts."""
    if "test_cases" in document:
        for case in document["test_cases"]:
            yield case["name"], case["model"], list(_on_one_node(case))
    elif "deployment" in document:
        common = document.get("env_common", {})
        servers = [
            _server(shlex.split(node["server_cmd"]), common | node.get("envs", {}))
            for node in document["deployment"]
        ]
        yield "", document["model"], servers
    elif "templates" in document:
        nodes = zip(document["config"], document["templates"], strict=True)
        yield "", document["model"], [_from_template(*node) for node in nodes]


def _on_one_node(case: Any) -> Iterator[Server]:
    commands = case.get("pd_server_cmds") or case.get("epd_server_cmds")
    commands = commands or [case["server_cmd"] + case.get("server_cmd_extra", [])]
    for command, own in zip(commands, case.get("pd_server_envs") or [{}] * len(commands), strict=True):
        yield _server(command, case["envs"] | own)


def _from_template(sizes: Any, template: Any) -> Server:
    values = {"DP_SIZE": 1, "TP_SIZE": 1, "CP_SIZE": 1, "PP_SIZE": 1} | {
        name.upper(): value for name, value in sizes.items()
    }
    words = [Template(str(word)).safe_substitute(values) for word in template["server_cmd_template"]]
    return _server(words, template.get("envs", {}))


def _server(words: Sequence[object], variables: Mapping[str, object]) -> Server:
    arguments = list(dropwhile(lambda word: not word.startswith("--"), map(str, words)))
    return Server(arguments, {name: str(value) for name, value in variables.items()})
