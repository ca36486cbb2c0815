"""Adds new releases to the record of how `vllm serve` reads a command: ascend_compat/command/parsers.json.

    python tools/record_parsers.py

Each release's own parser is run on the CPU stand-in, and given samples. If a flag has gone and
another setting has its meaning, add that to `ascend_compat/command/successors.py`.
What a release answered is cached until `probe_parser.py` changes, and is then asked again.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from packaging.version import Version

from ascend_compat.command.grammar import FILE
from ascend_compat.command.spans import spans
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.verify.environment import Environment, environment
from ascend_compat.verify.launch import TIMEOUT, new_log
from ascend_compat.verify.layers import digest
from ascend_compat.verify.models import NO_PLUGIN, remembered, tiny_models

PROBE = Path(__file__).with_name("probe_parser.py")
Facts = dict[str, Any]
_NEEDS_NEW_TRITON = Version("0.26.0")


def _probed(env: Environment, variables: Mapping[str, str], *arguments: str) -> Facts:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "facts.json")
        command = [str(env.python), str(PROBE), str(output), *arguments]
        whole = {**env.variables, **variables, "HF_HUB_OFFLINE": "1"}
        subprocess.run(command, env=whole, cwd=env.folder, check=True, stdout=sys.stderr)
        return dict(json.loads(output.read_bytes()))


def of_vllm(release: str) -> Facts:
    """A plugin gives it a stack, and is not loaded. Only the newest has all that later releases import."""
    plugins = load_matrix().plugins
    later = [name for name, row in plugins.items() if Version(str(row.vllm)) >= Version(release)]
    plugin = min(later, key=Version) if Version(release) < _NEEDS_NEW_TRITON else max(plugins, key=Version)
    return _probed(environment(plugin, release), {**NO_PLUGIN, "VLLM_PLUGINS": ""})


def of_plugin(release: str) -> Facts:
    env = environment(release, load_matrix().plugins[release].vllm)
    models = tiny_models(env, new_log(env, "models"), TIMEOUT)
    return _probed(env, {"ASCEND_COMPAT": "1", "ASCEND_COMPAT_ALLOW": "all"}, str(models))


def _cached(name: str, release: str) -> Facts:
    print(name, release, file=sys.stderr)
    probe = of_vllm if name == "vllm" else of_plugin
    return dict(remembered(f"parser-{name}-{release}-{digest(PROBE.read_bytes())}", lambda: probe(release)))


def _entries(name: str, facts: Facts) -> Iterator[tuple[str, Facts]]:
    """Yield a flag and each key of its JSON, by dotted path, so that one can change without the others."""
    yield name, {key: each for key, each in facts.items() if key != "fields" and each is not None}
    for key, inner in facts.get("fields", {}).items():
        yield from _entries(f"{name}.{key}", inner)


def _settings(facts: Facts) -> Facts:
    return dict(entry for name, flag in facts["flags"].items() for entry in _entries(name, flag))


def _additions(own: Facts, with_plugin: Facts) -> Iterator[tuple[str, Facts]]:
    """Yield each setting that has more choices with the plugin."""
    for path, facts in own.items():
        theirs = with_plugin.get(path, {}).get("choices", ())
        if more := [each for each in theirs if each not in facts.get("choices", ())]:
            yield path, {"choices": more}


def _by_span(tables: Mapping[str, Mapping[str, object]]) -> dict[str, dict[str, object]]:
    """Turn a table for each release into one, in which each name has its forms by their spans of releases."""
    holders: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for release, table in tables.items():
        for name, facts in table.items():
            holders[name][json.dumps(facts)].append(release)
    return {
        name: {spans(releases, list(tables)): json.loads(facts) for facts, releases in forms.items()}
        for name, forms in sorted(holders.items())
    }


def build() -> Facts:
    matrix = load_matrix()
    vllm = {release: _cached("vllm", release) for release in sorted(matrix.vllm, key=Version)}
    settings = {release: _settings(facts) for release, facts in vllm.items()}
    plugins = {}
    for release in sorted(matrix.plugins, key=Version):
        facts = _cached("vllm-ascend", release)
        added = _additions(settings[str(matrix.plugins[release].vllm)], _settings(facts))
        plugins[release] = {"defaults": facts["defaults"], "adds": dict(added)}
    return {
        "habits": {release: facts["habits"] for release, facts in vllm.items()},
        "plugins": plugins,
        "request": _by_span({release: facts["request"] for release, facts in vllm.items()}),
        "settings": _by_span(settings),
    }


def main() -> None:
    sections = (
        f'"{key}": {{\n' + ",\n".join(f' "{name}": {json.dumps(row)}' for name, row in rows.items()) + "\n}"
        for key, rows in build().items()
    )  # a line for each name, so that a diff can be read
    FILE.write_text("{\n" + ",\n".join(sections) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
