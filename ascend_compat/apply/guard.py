"""Speaks about the features that this launch uses: refuses the broken ones, and names the unproved."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

from ascend_compat import switches
from ascend_compat.apply import known_breaks, model_guard
from ascend_compat.apply.notice import SAID, say
from ascend_compat.declare.actions import Action, Wrap
from ascend_compat.declare.feature import recognises
from ascend_compat.declare.probes import Has
from ascend_compat.declare.setting import Setting
from ascend_compat.declare.shim import Shim
from ascend_compat.errors import CompatError, UnsupportedError
from ascend_compat.resolve import probe
from ascend_compat.resolve.features import feature, feature_files
from ascend_compat.resolve.loading import Entry
from ascend_compat.support.assessment import Assessment, nearest_working
from ascend_compat.support.standing import BROKEN

_ENGINE = "vllm.v1.engine.core:EngineCore.__init__"  # for a config that was built without EngineArgs
_EARLY = "vllm.config.vllm:VllmConfig.try_verify_and_update_config"
_REQUESTS = (
    "vllm.v1.engine.input_processor:InputProcessor.process_inputs",
    "vllm.v1.engine.processor:Processor.process_inputs",
)
_VERDICTS = {
    "differs": "gives wrong output",
    "fails": "crashes",
    "refused": "cannot be bridged",
    "unproved": "has not been proved",
}


def _refused_request(message: str) -> Exception:
    """vLLM's server answers its own validation error with status 400, and lives on. That was a ValueError."""
    invalid = getattr(sys.modules.get("vllm.exceptions"), "VLLMValidationError", ValueError)
    error: Exception = type("UnsupportedError", (UnsupportedError, invalid), {})(message)
    return error


def allowed() -> set[str]:
    ids = switches.listed("ASCEND_COMPAT_ALLOW")
    if unknown := ids - {*feature_files(), switches.NEW_MODEL}:
        raise CompatError(
            f"ASCEND_COMPAT_ALLOW names no feature called {', '.join(sorted(unknown))}. "
            f"Choose from {', '.join(feature_files())}."
        )
    return ids


def entry(pair: Assessment) -> Entry:
    here = [action for action in _actions(pair) if probe.hold([Has(action.target)], "vllm", pair.vllm.path)]
    configured = Wrap(Setting.target, after=partial(_configured, pair))
    return Entry("feature-guard", Shim(since="0", actions=[configured, *here, *known_breaks.actions(pair)]))


def _actions(pair: Assessment) -> Iterator[Action]:
    yield Wrap(_ENGINE, before=lambda core, vllm_config, *args, **kwargs: _configured(pair, vllm_config))
    yield from model_guard.actions(pair)
    yield Wrap(_EARLY, before=partial(_modelled, pair))
    doubted = _doubted(pair)
    if by_options := [id for id in doubted if feature(id).in_request]:
        yield from (Wrap(target, before=partial(_requested, pair, by_options)) for target in _REQUESTS)
    for id in doubted:
        yield from (Wrap(target, before=partial(_called, pair, id)) for target in feature(id).called_as)


def _doubted(pair: Assessment) -> list[str]:
    return [id for id, record in pair.standing.features.items() if record.result != "same"]


def _configured(pair: Assessment, config: Any, *args: object, **kwargs: object) -> Any:
    _admit(pair, [id for id in _doubted(pair) if recognises(feature(id).in_use, config)], UnsupportedError)
    return config


def _modelled(pair: Assessment, config: Any) -> None:
    """The plugin's patches for a kind of model run before the config is whole, and may crash first."""
    known, records = SimpleNamespace(model_config=config.model_config), pair.standing.features
    broken = [id for id in _doubted(pair) if records[id].result in BROKEN and id not in allowed()]
    _admit(pair, [id for id in broken if recognises(feature(id).in_use, known)], UnsupportedError)


def _requested(pair: Assessment, ids: Sequence[str], *args: object, **kwargs: object) -> None:
    for params in (each for each in (*args, *kwargs.values()) if type(each).__name__ == "SamplingParams"):
        _admit(pair, [id for id in ids if recognises(feature(id).in_request, params)], _refused_request)


def _called(pair: Assessment, id: str, *args: object, **kwargs: object) -> None:
    _admit(pair, [id], _refused_request)


def _admit(pair: Assessment, ids: Sequence[str], error: Callable[[str], Exception]) -> None:
    if not ids:
        return
    records, permitted, strict = pair.standing.features, allowed(), switches.is_strict()
    broken = [id for id in ids if records[id].result in BROKEN]
    if refused := [id for id in (ids if strict else broken) if id not in permitted]:
        causes = [
            f"{_named(id)} {_VERDICTS[records[id].result]} on {pair} ({records[id].note.rstrip('.')})."
            for id in refused
        ]
        causes += ["ASCEND_COMPAT_STRICT refuses what is unproved."] * bool(set(refused) - set(broken))
        raise error(
            f"{' '.join(causes)} Do without, or use {_elsewhere(pair, refused)}. "
            f"To go on regardless, set ASCEND_COMPAT_ALLOW={','.join(refused)}."
        )
    if broken:
        say(f"warning: broken on {pair}, but allowed: {'; '.join(map(_named, broken))}.")
    # The engine's process finds fewer features than the server's, and must not warn of them again.
    if unproved := [id for id in ids if id not in broken and _named(id) not in os.environ.get(SAID, "")]:
        say(f"warning: not proved on {pair}: {'; '.join(map(_named, unproved))}.")


def _named(id: str) -> str:
    return f"{id} ({feature(id).flag})"


def _elsewhere(pair: Assessment, ids: Sequence[str]) -> str:
    pairs = nearest_working(pair.vllm, pair.plugin, pair.matrix, ids)
    return (
        " or ".join(f"vllm-ascend {plugin} on vLLM {vllm}" for plugin, vllm in pairs)
        or "the plugin's own vLLM"
    )
