"""Rehearses many architectures: those that a pair gains, or those that the plugin supports."""

from __future__ import annotations

import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ascend_compat.errors import CompatError
from ascend_compat.resolve.results import Record
from ascend_compat.sources import Source
from ascend_compat.sources.registry import architectures, plugins_architectures
from ascend_compat.switches import EVERYTHING, NEW_MODEL
from ascend_compat.verify.environment import Environment
from ascend_compat.verify.launch import Launcher, new_log
from ascend_compat.verify.rehearsal.command import Command
from ascend_compat.verify.rehearsal.command_plan import only_transformers
from ascend_compat.verify.rehearsal.run import rehearse
from ascend_compat.verify.rehearsal.supported import CHIPS, flags_of
from ascend_compat.verify.result import Result

_GENERATIVE = ("_TEXT_GENERATION_MODELS", "_MULTIMODAL_MODELS", "_TRANSFORMERS_SUPPORTED_MODELS")
_NO_TEXT_MODEL = re.compile("ASR|Asr|Audio|Canary|Transcri|Embedding")
_CUDA = re.compile(
    r"'_(moe_)?C' object has no attribute|vllm\._(moe_)?C\b|vllm_flash_attn|(?-i:NVIDIA)|attribute 'nvidia'"
    r"|not compiled with CUDA|\b(requires|needs|only for) (a )?CUDA|flashinfer|cutlass|deep_?gemm|tilelang",
    re.IGNORECASE,
)
_TRANSFORMERS = re.compile(
    r"(model type `[\w-]+`) but Transformers|(`layer_types`) entries must be|(import).* '?transformers\b"
)
_UNLOADED = re.compile(
    r"any model weights|initialized from checkpoint|parameter named|KeyError: '\S*(layers\.|\.weight')"
)
_ALLOWED = {"ASCEND_COMPAT_ALLOW": NEW_MODEL}  # a refusal rests on an earlier result


class Swept(NamedTuple):
    """One architecture's rehearsal."""

    name: str
    dtype: str | None
    record: Record
    log: Path
    result: Result | None
    """None if nothing could be launched."""


def added(vllm: Source, own: Source, plugin: Source) -> list[str]:
    """The text and vision-language architectures that moving from `own` to `vllm` gains."""
    old = architectures(own.package_dir).keys() | plugins_architectures(plugin.package_dir)
    return sorted(
        name
        for name, table in architectures(vllm.package_dir).items()
        if table in _GENERATIVE and name not in old and not _NO_TEXT_MODEL.search(name)
    )


def sweep(env: Environment, names: Sequence[str]) -> Iterator[Swept]:
    """Each architecture's result and log, as soon as it is known."""
    pair = Launcher(env, _ALLOWED, new_log(env, "configs"))
    with tempfile.TemporaryDirectory(prefix="ascend-compat-") as folder:
        ours = _configs(pair, names, "vllm")
        theirs = _configs(only_transformers(pair, newest=True), names, "transformers")
        for name in names:
            note = ours[name].get("error") or "neither vLLM nor transformers has its config class"
            configs = [] if refusal(note) else [each[name].get("config") for each in (theirs, ours)]
            record, result = Record("unproved", note), None
            # vLLM may have a class of its own, where the pair cannot read transformers' config.
            for config in filter(None, configs):
                _write_config(folder, name, config)
                try:
                    record, result = _rehearsed(
                        env, Command([folder], _ALLOWED, ()), "vision_config" in config
                    )
                except CompatError as error:
                    record = Record("unproved", str(error).replace(folder, "its config class"))
                    continue
                if not _TRANSFORMERS.search(record.note):
                    break
            if refused := refusal(record.note):
                record = refused._replace(shims=record.shims)
            yield Swept(name, None, record._replace(stack=str(env.stack)), (result or pair).log, result)


def sweep_supported(env: Environment, runs: Sequence[tuple[str, str]]) -> Iterator[Swept]:
    """The result of each of these architectures in its data type, as soon as it is known."""
    pair = Launcher(env, _ALLOWED, new_log(env, "configs"))
    tables = dict.fromkeys(plugins_architectures(env.plugin.package_dir), "") | architectures(
        env.vllm.package_dir
    )
    with tempfile.TemporaryDirectory(prefix="ascend-compat-") as folder:
        found = _configs(pair, sorted(dict(runs)), "sizes")
        for name, dtype in runs:
            config, result = found[name].get("config"), None
            if name not in tables:
                record = Record("refused", "this vLLM no longer has the architecture")
            elif not config:
                record = Record("unproved", f"its config could not be made: {found[name]['error']}")
            else:
                _write_config(folder, name, config)
                sees = "vision_config" in config or tables[name] == "_MULTIMODAL_MODELS"
                flags = flags_of(env.plugin.version, name, dtype)
                command = Command([folder, *flags], {"ASCEND_COMPAT_ALLOW": EVERYTHING}, ())
                try:
                    record, result = _rehearsed(env.on_chip(CHIPS.get(name)), command, sees)
                except CompatError as error:
                    record = Record("unproved", str(error).replace(folder, "its config class"))
            yield Swept(name, dtype, record._replace(stack=str(env.stack)), (result or pair).log, result)


def _configs(launcher: Launcher, names: Sequence[str], source: str) -> Any:
    job = {"architectures": names, "source": source}
    return launcher.prepared(
        "the models' configs could not be made",
        lambda: launcher.run("miniature.defaults", job, launcher.variables, fork=True),
    )


def _write_config(folder: str, architecture: str, config: dict[str, object]) -> None:
    Path(folder, "config.json").write_text(json.dumps(config | {"architectures": [architecture]}), "utf-8")


def _rehearsed(env: Environment, command: Command, sees: bool) -> tuple[Record, Result]:
    """No class has defaults for a processor, so a model that `sees` is run on text only."""
    flags = ["--language-model-only"] if sees else []
    for more in ([], ["--load-format=dummy"]):  # the publisher may name weights unlike transformers
        whole = replace(command, arguments=[*command.arguments, *flags, *more])
        result = rehearse(env, whole, shims=True, say=lambda step: None)
        if result.try_instead or not _UNLOADED.search(result.error or ""):
            break
    note = re.sub(r"^ascend_compat\S* ", "", result.error or result.detail or "")
    # Defaults need not make a whole model, so a crash counts only if another pair runs them.
    outcome = "unproved" if result.result == "fails" and not result.try_instead else result.result
    return Record(outcome, note, shims=result.shims, text_only=sees and result.passed), result


def refusal(error: str) -> Record | None:
    """Return a refusal if this error of vLLM's or transformers' shows that no shim could help."""
    error = error.partition("\n")[0]
    if found := _TRANSFORMERS.search(error):
        part = found[found.lastindex or 0].replace("`", "")
        note = f"it needs a later transformers than the plugin allows, for its {part}"
        return Record("refused", note, needs="transformers")
    if _CUDA.search(error):
        return Record("refused", f"it needs a CUDA kernel: {error}", needs="cuda")
    return None
