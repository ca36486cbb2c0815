"""What the native pair answered on this machine's cards, kept for the comparison after a move."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from ascend_compat.errors import CompatError
from ascend_compat.files import write_whole
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.kept import kept_folder
from ascend_compat.verify.launch import Launched, Launcher
from ascend_compat.verify.references import Reference

_SCHEMA = 1


def _file(pair: Launcher, subject: object) -> Path:
    """A baseline belongs to one plugin's code and one chip. Its name gives away nothing of the launch."""
    whole = json.dumps([identify(pair.env.plugin.package_dir).code, pair.env.chip, subject], sort_keys=True)
    return kept_folder() / "baselines" / f"{hashlib.sha256(whole.encode()).hexdigest()[:16]}.json"


def record(pair: Launcher, subject: object, launched: Launched) -> Path:
    """`subject` is JSON that says what was launched, in the same words on any vLLM."""
    file = _file(pair, subject)
    write_whole(
        file, json.dumps({"schema": _SCHEMA, "vllm": pair.env.vllm.version, "steps": launched.records})
    )
    return file


def recorded(pair: Launcher, subject: object) -> Reference | None:
    file = _file(pair, subject)
    try:
        baseline = json.loads(file.read_bytes())
        steps: Mapping[str, dict[str, object]] = dict(baseline["steps"])
        label = f"vLLM {baseline['vllm']} in your baseline"
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError) as error:
        raise CompatError(
            f"the baseline {file} is damaged ({error!r}). Delete it, and record it again."
        ) from None
    return Reference(pair, same_plugin=True, recorded=Launched(steps), name=label)
