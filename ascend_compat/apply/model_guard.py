"""Speaks about the launch's model, where the pair's results name its architecture."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ascend_compat import switches
from ascend_compat.apply.notice import say
from ascend_compat.declare.actions import Action, Wrap
from ascend_compat.errors import UnsupportedError
from ascend_compat.resolve.results import NEEDS_TRANSFORMERS
from ascend_compat.support.assessment import Assessment
from ascend_compat.support.models import model_verdict

_CONFIG = "vllm.transformers_utils.config:get_config"
_CLASS = "vllm.model_executor.models.registry:_ModelRegistry._try_inspect_model_cls"


def actions(pair: Assessment) -> Iterator[Action]:
    results = pair.standing.results
    if results.models or results.gained:
        yield Wrap(_CLASS, before=lambda registry, model_arch: _admit(pair, model_arch))
    if any(record.note.startswith(NEEDS_TRANSFORMERS) for record in results.gained.values()):
        yield Wrap(_CONFIG, around=partial(_read_config, pair))


def _admit(pair: Assessment, architecture: str) -> None:
    results = pair.standing.results
    if architecture in results.models and not all(map(_is_installed, results.unmet)):
        raise UnsupportedError(
            f"{architecture} cannot be loaded with {pair}: vLLM asks for {', '.join(results.unmet)}, "
            f"which the plugin's pin rules out ({results.models[architecture]}). Use a later vllm-ascend."
        )
    if verdict := model_verdict(pair, architecture):
        if (verdict.broken or switches.is_strict()) and not _allowed():
            raise UnsupportedError(
                f"{verdict.message} To go on regardless, set ASCEND_COMPAT_ALLOW={switches.NEW_MODEL}."
            )
        say(f"warning: {verdict.message}")


def _read_config(pair: Assessment, read: Callable[..., Any], model: Any, *args: Any, **kwargs: Any) -> Any:
    """Only a failure is put into our words: a checkpoint may bring the class that transformers lacks."""
    try:
        return read(model, *args, **kwargs)
    except Exception as error:
        for name in () if _allowed() else _architectures(model):
            if (record := pair.standing.gained.get(name)) and record.note.startswith(NEEDS_TRANSFORMERS):
                raise UnsupportedError(
                    f"{name} cannot be loaded with {pair}: {record.note}. Use a later vllm-ascend."
                ) from error
        raise


def _architectures(model: Any) -> list[str]:
    from transformers import PretrainedConfig

    with contextlib.suppress(OSError, ValueError):  # vLLM's own error then says what is wrong
        config, _ = PretrainedConfig.get_config_dict(model, local_files_only=True)
        return [] if "auto_map" in config else list(config.get("architectures") or ())
    return []


def _allowed() -> bool:
    return switches.NEW_MODEL in switches.listed("ASCEND_COMPAT_ALLOW")


def _is_installed(requirement: str) -> bool:
    from importlib.metadata import version

    from packaging.requirements import Requirement

    wanted = Requirement(requirement)
    return wanted.specifier.contains(version(wanted.name), prereleases=True)
