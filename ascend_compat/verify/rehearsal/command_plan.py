"""The plan for a command: a shrunk model, the scaled flags, and the pairs that can serve as references."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ascend_compat.declare.feature import Rounding
from ascend_compat.declare.trial import Output
from ascend_compat.errors import CompatError
from ascend_compat.model_files import read_object
from ascend_compat.resolve.features import feature
from ascend_compat.verify import judge, references
from ascend_compat.verify.environment import environment
from ascend_compat.verify.feature_plan import dtype_of, rounding_on
from ascend_compat.verify.launch import Job, Launcher
from ascend_compat.verify.models import NO_PLUGIN, score_job
from ascend_compat.verify.plan import Plan, Step
from ascend_compat.verify.process import Failure
from ascend_compat.verify.references import Reference
from ascend_compat.verify.rehearsal.command import Command, changes, scale

STEP = "command"
MODELSCOPE = "modelscope>=1.19,<2"
NEWEST_TRANSFORMERS = "5.27.1"
_LIMITS = {
    "config.json": (
        "max_seq_len",
        "seq_length",
        "max_target_positions",
        "max_sequence_length",
        "max_seq_length",
    ),
    "sentence_bert_config.json": ("max_seq_length",),
    "tokenizer_config.json": ("model_max_length",),
}
_IN_PROCESS = {"VLLM_ENABLE_V1_MULTIPROCESSING": "0"}
_HALF: dict[object, Rounding] = {"bfloat16": "bfloat16", "float16": "float16", "half": "float16"}


def only_transformers(pair: Launcher, *, newest: bool) -> Launcher:
    """Neither the stand-in nor shims load there. The plugin's own transformers may lack a new model."""
    env = pair.env
    if newest:
        env = environment(env.plugin, env.vllm, transformers=NEWEST_TRANSFORMERS)
    return replace(pair, env=replace(env, variables={**env.variables, **NO_PLUGIN}), variables=NO_PLUGIN)


def read_command(pair: Launcher, module: str, job: Mapping[str, object], command: Command) -> Any:
    """Run a module that reads the command and may download its models. A mistake raises CompatError."""
    variables = {"VLLM_USE_MODELSCOPE": "0", **command.variables}
    if variables["VLLM_USE_MODELSCOPE"].lower() in ("1", "true") and not pair.env.machine:
        env = environment(pair.env.plugin, pair.env.vllm, extra=[MODELSCOPE], chip=pair.env.chip)
        pair = replace(pair, env=env)
    found = pair.run_like_a_command(module, {**job, "cwd": os.getcwd()}, variables)
    if "mistake" in found:
        raise CompatError(found["mistake"])
    return found


def _longest(folder: Path, at_most: int) -> int:
    """Return how many tokens a model takes. vLLM goes by the least of the limits in these files."""
    limits = [at_most]
    for file, keys in _LIMITS.items():
        settings = read_object(folder / file) if (folder / file).exists() else {}
        limits += [settings[key] for key in keys if type(settings.get(key)) is int and settings[key] > 0]
    return min(limits)


class CommandPlan(Plan):
    def __init__(self, pair: Launcher, command: Command, folder: str, say: Callable[[str], None]) -> None:
        """Write the model into `folder`. `say` is told of each step."""
        self._pair, self._command, self._folder, self._say = pair, command, folder, say
        say("Reading the command and the model's small files")
        self._model = model = self._miniature()
        self._native = references.native_pair(pair)
        self._is_new = not (
            self._native and references.has_model(self._native.launcher.env, model["architecture"])
        )
        self._has_native_reference = not (self._is_new or references.is_a_reference(pair))
        self._round(self._rounding())
        settings = scale(
            model["given"],
            dtype=self.dtype,
            longest=_longest(Path(model["folder"]), model["longest"]),
            chunks=model["chunks"],
            blocks=model["blocks"],
            sees=model["sees"],
            peers=self._has_native_reference,
            variables=command.variables,
        )
        config = read_object(Path(model["folder"], "config.json"))
        self.sound: int = config.get("max_source_positions", 0) if config.get("is_encoder_decoder") else 0
        """How many tokens a speech model's encoder takes. A batch must hold them all."""
        if self.sound:
            settings["max_num_batched_tokens"] = 2 * self.sound
        if not model["has_tokenizer"]:  # then it has no processor for images either
            settings |= {"tokenizer_mode": "hf"} | ({"language_model_only": True} if model["sees"] else {})
        self._transformers = self._write_checkpoint() if model["wants_checkpoint"] else None
        self._engine = settings | {"model": model["folder"]}
        weights = "weights: random, in a checkpoint"
        if not self._transformers:
            self._engine["load_format"] = "dummy"
            weights = "weights: random, filled in by name, so no checkpoint is loaded"
        ignored = [f"not set: {', '.join(command.ignored)}"] if command.ignored else []
        tokenizer = [] if model["has_tokenizer"] else ["tokenizer: a small one of ours, since it has none"]
        self.scaled = (*model["shrunk"], weights, *tokenizer, *changes(model["given"], settings), *ignored)
        say("\n  ".join(["Scaled down:", *self.scaled]))

    @property
    def architecture(self) -> str:
        return str(self._model["architecture"])

    def _miniature(self) -> Any:
        job = {"arguments": list(self._command.arguments), "folder": self._folder}
        return read_command(self._pair, "miniature", job, self._command)

    def _rounding(self) -> Rounding:
        """Use the command's own type. Where only transformers can judge, float32 is a tighter test."""
        own = rounding_on(self._pair.env, feature(self._model["like"]))
        asked = _HALF.get(self._model["given"].get("dtype"))
        if self._has_native_reference and not asked:
            asked = _HALF.get(self._model["dtype"])
        self.dtype: str = asked or dtype_of(own)
        return asked if asked and own != "int8" else own

    def _round(self, rounding: Rounding) -> None:
        self.steps = [Step(STEP, rounding, needs_transformers=False)]

    def use_bfloat16(self) -> None:
        """Change the plan for a model that has turned out to take no float32."""
        self.dtype = "bfloat16"
        self._round("bfloat16")
        self.scaled += ("--dtype: bfloat16 after all, since the model takes no float32",)
        self._say(self.scaled[-1])

    def drop_checkpoint(self) -> bool:
        """Fill the weights in by name from now on. Return False if they already are."""
        if not self._transformers:
            return False
        self._transformers, self._engine["load_format"] = None, "dummy"
        self.scaled += (
            "weights: filled in by name after all, since transformers saves them in another layout",
        )
        self._say(self.scaled[-1])
        return True

    def _write_checkpoint(self) -> Launcher | None:
        """Returns the transformers that has the model, if any has."""
        launcher = only_transformers(self._pair, newest=not self._model["in_transformers"])
        job = {name: self._model[name] for name in ("folder", "architecture", "model_type")}
        with contextlib.suppress(Failure):  # its class may want more of a config than vLLM's does
            if launcher.run("miniature.checkpoint", job, launcher.variables, fork=True):
                return launcher
        return None

    def job(self, launcher: Launcher) -> Job:
        self._say(f"Serving on {launcher.env.label}")
        named = [Path(each) for each in self._model["files"]]
        return Job(
            "speech" if self.sound else "command",
            self._engine | {"dtype": self.dtype},
            [STEP],
            {**self._command.variables, "VLLM_USE_MODELSCOPE": "0", **(_IN_PROCESS if self.sound else {})},
            {name: self._model[name] for name in ("sees", "has_tokenizer")},
            inputs=[Path(self._folder), *named],
        )

    def references(self, step: Step) -> Iterator[Reference | None]:
        pair = self._pair
        if not references.is_a_reference(pair):
            known = references.has_model(pair.env, self._model["architecture"])
            if self._native and not (self._is_new and known):
                yield self._native
            yield from references.pair_of_this_vllm(pair)
        yield None
        if self._is_new:
            yield from references.next_native_pair(pair)

    def scores(self, step: Step, outputs: Sequence[Output]) -> tuple[Sequence[Output], Any]:
        texts = [each for each in judge.unsampled(outputs) if "tokens" in each and "image" not in each]
        if self.sound or not (self._transformers and texts):
            raise CompatError("transformers cannot run this model")
        self._say("Scoring with transformers")
        job, launcher = score_job(self._engine["model"], texts), self._transformers
        try:
            return texts, launcher.run("reference", job, launcher.variables, fork=True)
        except Failure as failure:
            raise CompatError(f"transformers fails: {failure}") from None
