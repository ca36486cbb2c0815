"""Copies the small files of a model, from a folder or a hub. Its weights are never read."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from ascend_compat.errors import CompatError

_SMALL = ["*.json", "*.txt", "*.model", "*.jinja", "*.tiktoken"]
_INDEX = "*.index.json"


def copy(model: str, revision: str | None, target: Path, *, code: bool) -> None:
    """Its Python files come only with `code`."""
    patterns = [*_SMALL, "*.py"] if code else _SMALL
    source = Path(model).expanduser()
    if not source.is_dir():
        source = _download(model, revision, patterns)
    for file in (file for each in patterns for depth in ("", "*/") for file in source.glob(depth + each)):
        if not file.match(_INDEX):
            (copied := target / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copied)
    if not (target / "config.json").exists():
        raise CompatError(f"{model} has no config.json. Name a model in Hugging Face's format.")


def _download(model: str, revision: str | None, patterns: list[str]) -> Path:
    from vllm import envs

    if envs.VLLM_USE_MODELSCOPE:
        from modelscope import snapshot_download
    else:
        from huggingface_hub import snapshot_download
    try:
        return Path(
            snapshot_download(model, revision=revision, allow_patterns=patterns, ignore_patterns=[_INDEX])
        )
    except Exception as error:  # each hub and HTTP client has errors of its own
        raise CompatError(
            f"{model} is no folder in {os.getcwd()}, and the hub does not give it: "
            f"{' '.join(str(error).split())} Check its name. A gated model needs HF_TOKEN."
        ) from None
