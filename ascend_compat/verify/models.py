"""The tiny models, and what transformers makes of a model. Both are cached."""

from __future__ import annotations

import functools
import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ascend_compat.declare.trial import Output
from ascend_compat.sources.cache import cache_dir, cached
from ascend_compat.switches import FOLDER
from ascend_compat.verify.environment import Environment
from ascend_compat.verify.layers import digest
from ascend_compat.verify.process import run_job

INSIDE = Path(__file__).with_name("inside")
SHIMS_OFF = {"ASCEND_COMPAT": "0"}
#: A reference runs with all of its repairs, whatever was asked of the pair that it is compared with.
AS_REFERENCE = {"ASCEND_COMPAT": "1", "ASCEND_COMPAT_SKIP": "", "ASCEND_COMPAT_STRICT": "0", FOLDER: ""}
NO_PLUGIN = {**SHIMS_OFF, "TORCH_DEVICE_BACKEND_AUTOLOAD": "0", "USE_HUB_KERNELS": "0"}


def tiny_models(env: Environment, log: Path, timeout: float, *, for_cards: bool = False) -> Path:
    """A folder of models, the same in every environment. Those `for_cards` have experts that suit CANN."""
    module = f"ascend_compat.verify.inside.{'cards.models' if for_cards else 'tiny'}"
    files = [*sorted(INSIDE.glob("tiny/*.py")), *([INSIDE / "cards/models.py"] if for_cards else [])]

    def make(scratch: Path) -> Path:
        job = {"folder": str(scratch / "models")}
        run_job(env, module, job, log=log, timeout=timeout, variables=SHIMS_OFF)
        return scratch / "models"

    return cached(f"models-{digest(*map(Path.read_bytes, files))}", make)


def score_job(model: str, outputs: Sequence[Output]) -> dict[str, object]:
    sequences = [
        {
            "tokens": [*each["prompt"], *each.get("tokens", ())],
            "image": each.get("image"),
            "weights": each.get("weights"),
        }
        for each in outputs
    ]
    return {
        "model": str(plain) if (plain := Path(model, "float")).is_dir() else model,
        "sequences": sequences,
    }


def scores(
    env: Environment, model: str, outputs: Sequence[Output], log: Path, timeout: float, *, cache: bool
) -> Any:
    """transformers' log-probabilities along each output, on the CPU in float32."""
    job = score_job(model, outputs)

    def compute() -> Any:
        return run_job(
            env, "ascend_compat.verify.inside.reference", job, log=log, timeout=timeout, variables=NO_PLUGIN
        )

    if not cache:
        return compute()
    # The key names the model by its bytes, so that adding a tiny model leaves the others' scores valid.
    named = json.dumps(job).replace(json.dumps(str(Path(model).parent))[1:-1], "")
    folders = {model, *(each["weights"] for each in outputs if "weights" in each)}
    key = digest(named, [content(Path(each)) for each in sorted(folders)], content(INSIDE / "reference.py"))
    return remembered(f"reference-{key}", compute)


@functools.cache
def content(path: Path, pattern: str = "*") -> str:
    """Return a digest of a file, or of the files under a folder that match `pattern`."""
    files = sorted(filter(Path.is_file, [path, *path.rglob(pattern)]))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def remembered(key: str, compute: Callable[[], Any]) -> Any:
    def store(scratch: Path) -> Path:
        (scratch / "entry").mkdir()
        (scratch / "entry" / "result.json").write_text(json.dumps(compute()), encoding="utf-8")
        return scratch / "entry"

    return json.loads((cached(key, store) / "result.json").read_text(encoding="utf-8"))


def recalled(key: str) -> Any:
    """What `remembered` holds, or None."""
    return remembered(key, dict) if (cache_dir() / "sources" / key).is_dir() else None
