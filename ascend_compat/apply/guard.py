"""Finds out what a launch uses, asks `admit`, and refuses or warns."""

from __future__ import annotations

import argparse
import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from ascend_compat import switches
from ascend_compat.apply import arguments
from ascend_compat.apply.notice import SAID, say
from ascend_compat.apply.wrapper import WrapIfPresent
from ascend_compat.declare.actions import Action, Wrap
from ascend_compat.declare.setting import Setting
from ascend_compat.declare.subjects import Chip, DataType, Launch, Model, Option, Subject, Uses, Without
from ascend_compat.errors import UnsupportedError
from ascend_compat.resolve import chips
from ascend_compat.support import messages, recognition
from ascend_compat.support.admit import Verdict, admit
from ascend_compat.support.assessment import Assessment
from ascend_compat.support.proof import AnyModel
from ascend_compat.support.sources import ModelWithoutConfigClass

S = TypeVar("S", bound=Subject)
_PARSER = "vllm.utils.argparse_utils:FlexibleArgumentParser.parse_known_args"
_MODEL_CONFIG = "vllm.transformers_utils.config:get_config"
_MODEL_CLASS = "vllm.model_executor.models.registry:_ModelRegistry._try_inspect_model_cls"
_MODEL_PATCHES = "vllm.config.vllm:VllmConfig.try_verify_and_update_config"
_ENGINE = "vllm.v1.engine.core:EngineCore.__init__"


class Guard:
    """Judges a launch as each part of it becomes known, since vLLM or the plugin may crash on the next."""

    def __init__(self, pair: Assessment) -> None:
        self.pair = pair
        self.parts = [part for each in pair.limitations for part in each.subject.parts]
        named = (part.feature for part in self.parts if isinstance(part, (Uses, Without)))
        self.features = list(dict.fromkeys(named))
        """The features that the pair's limitations name. No others need to be recognised."""
        self.server_options: dict[str, object] = {}
        self.configured = Launch()
        """The last launch that was admitted. Its requests are judged together with it."""

    def actions(self) -> Iterator[Action]:
        """Yield the wrappers that this pair's limitations need."""
        yield Wrap(Setting.target, around=self._create_config)
        yield WrapIfPresent(_MODEL_PATCHES, before=self._model_known)
        yield WrapIfPresent(_ENGINE, before=self._engine_starts)
        if self.subjects(Option):
            yield WrapIfPresent(_PARSER, after=self._parsed)
        if self.subjects(Model):
            yield WrapIfPresent(
                _MODEL_CLASS, before=lambda registry, model_arch: self._class_wanted(model_arch)
            )
        if self.subjects(ModelWithoutConfigClass):
            yield WrapIfPresent(_MODEL_CONFIG, around=self._read_config)

    def subjects(self, kind: type[S]) -> list[S]:
        """Return the subjects of this kind that the pair's limitations name."""
        return [part for part in self.parts if isinstance(part, kind)]

    def recognise(self, find: recognition.Finder, subject: object) -> list[str]:
        """Return those of `features` that `find` sees in a config or a request."""
        # A feature that the user has allowed by name may be one that cannot be recognised on this vLLM.
        return find(self.features, subject, switches.listed("ASCEND_COMPAT_ALLOW"))

    def _parsed(self, result: Any, parser: argparse.ArgumentParser, *args: object, **kwargs: object) -> Any:
        """The server's own flags never reach the engine's arguments."""
        given, wanted = vars(result[0]), {option.path for option in self.subjects(Option)}
        for action in parser._actions:  # argparse has no public list of a parser's arguments
            if action.dest in wanted and given.get(action.dest, action.default) != action.default:
                self.server_options[action.dest] = given[action.dest]
        return result

    def _create_config(self, create: Callable[..., Any], engine_args: Any, *args: Any, **kwargs: Any) -> Any:
        paths = [option.path for option in self.subjects(Option)]
        options = {
            name: on for name, on in self.server_options.items() if on and not hasattr(engine_args, name)
        }
        options |= arguments.changed(engine_args, paths)
        self._refuse(Launch(options=options))
        config = create(engine_args, *args, **kwargs)
        self._config_known(config, options)
        return config

    def _read_config(self, read: Callable[..., Any], model: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return read(model, *args, **kwargs)
        except Exception:
            self._refuse(Launch(architectures=_architectures_in_file(model)))
            raise

    def _class_wanted(self, architecture: str) -> None:
        self._refuse(Launch(architectures=[architecture], config_loads=True))

    def _model_known(self, config: Any) -> None:
        """The plugin's patches for a kind of model run before the config is complete."""
        if config.model_config is not None:
            self._refuse(Launch(features=self.recognise(recognition.in_model, config.model_config)))

    def _engine_starts(self, core: object, vllm_config: Any, *args: object, **kwargs: object) -> None:
        """A library may have built the config without `EngineArgs`."""
        self._config_known(vllm_config, self.configured.options)

    def _config_known(self, config: Any, options: Any) -> None:
        features = self.recognise(recognition.in_config, config)
        launch = Launch(
            features,
            config.model_config.architectures or (),
            options,
            config_loads=True,
            features_complete=True,
            dtype=str(config.model_config.dtype).removeprefix("torch.") if self.subjects(DataType) else None,
        )
        if self.subjects(AnyModel):
            launch = launch._replace(command=_command_for(config))
        self.judge(launch)
        self.configured = launch

    def _refuse(self, launch: Launch) -> Verdict:
        by_chip = any(isinstance(part, (Chip, AnyModel)) for part in self.parts)
        chip = chips.of_launch(self.pair.plugin.path) if by_chip else None
        launch = launch._replace(variables=os.environ, version_of=_version_of, chip=chip)
        verdict = admit(self.pair.limitations, launch)
        if faults := [each for each in verdict.refused if not each.proved_by]:
            raise UnsupportedError(messages.refusal(self.pair, faults))
        if verdict.refused:
            raise UnsupportedError(messages.refusal_for_want_of_proof(self.pair, verdict.refused, launch))
        return verdict

    def judge(self, launch: Launch) -> None:
        """Raise UnsupportedError if the launch may not go on, and else print its warnings."""
        verdict = self._refuse(launch)
        self._warn(
            f"broken on {self.pair}, but allowed", [messages.title(x.subject) for x in verdict.allowed]
        )
        doubted = [
            each for each in verdict.unproved if all(each.subject != x.subject for x in verdict.allowed)
        ]
        self._warn(f"not proved on {self.pair}", [messages.doubt(each, launch) for each in doubted])

    def _warn(self, heading: str, items: list[str]) -> None:
        """The engine's process, and each request, find again what the server has already warned of."""
        if new := [item for item in dict.fromkeys(items) if item not in os.environ.get(SAID, "")]:
            say(f"warning: {heading}: {'; '.join(new)}.")


def _command_for(config: Any) -> list[str]:
    """Return the command that is running or, for a script, one that serves the same model."""
    from ascend_compat.redaction import redacted_command

    if sys.argv[1:2] == ["serve"]:
        return redacted_command(["vllm", *sys.argv[1:]])
    model = config.model_config
    return ["vllm", "serve", model.model, *(["--trust-remote-code"] if model.trust_remote_code else [])]


def _architectures_in_file(model: Any) -> list[str]:
    """A checkpoint that brings its own config class has failed for another reason, so it gives none."""
    from transformers import PretrainedConfig

    with contextlib.suppress(OSError, ValueError):  # vLLM's own error then says what is wrong
        config, _ = PretrainedConfig.get_config_dict(model, local_files_only=True)
        return [] if "auto_map" in config else list(config.get("architectures") or ())
    return []


def _version_of(package: str) -> str | None:
    from importlib import metadata

    return next((each.version for each in metadata.distributions(name=package)), None)
