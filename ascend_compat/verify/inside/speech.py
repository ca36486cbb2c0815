"""Rehearses a model that transcribes speech. Its server takes only audio files, so the engine runs alone."""

from __future__ import annotations

import dataclasses
import json
from functools import partial
from pathlib import Path
from typing import Any

from ascend_compat.declare.trial import GREEDY, Output
from ascend_compat.verify.inside.job import main
from ascend_compat.verify.inside.prove import witnessed
from ascend_compat.verify.inside.script import Script
from ascend_compat.verify.inside.server import _flags

_WORKER = "ascend_compat.verify.inside.miniature.worker.Rehearsing"
_RATE = 16_000  # samples a second, which these models take without resampling


def _transcribed(script: Script, first_token: int) -> list[Output]:
    import numpy

    sounds = (
        numpy.random.RandomState(seed).uniform(-1, 1, _RATE * seed).astype("float32") for seed in (1, 2)
    )
    prompts = (
        {
            "encoder_prompt": {"prompt": "", "multi_modal_data": {"audio": (sound, _RATE)}},
            "decoder_prompt": {"prompt_token_ids": [first_token]},
        }
        for sound in sounds
    )
    return script.generate([{"prompt": prompt, **GREEDY} for prompt in prompts])


def prove(kind: str, engine: dict[str, Any], steps: list[str], options: dict[str, Any]) -> dict[str, Any]:
    """Return the record of the one step. The values in `engine` are as a command has them."""
    from vllm.engine.arg_utils import EngineArgs
    from vllm.utils.argparse_utils import FlexibleArgumentParser

    parsed, _ = EngineArgs.add_cli_args(FlexibleArgumentParser()).parse_known_args(_flags(engine))
    known = {field.name for field in dataclasses.fields(EngineArgs)} - {"disable_log_stats"}
    typed = {name: getattr(parsed, name) for name in engine.keys() & known}
    script = Script(None, typed | {"worker_extension_cls": _WORKER})
    first_token = json.loads(Path(engine["model"], "config.json").read_bytes())["decoder_start_token_id"]
    return dict.fromkeys(steps, witnessed(script, partial(_transcribed, script, first_token)))


if __name__ == "__main__":
    main(prove)
