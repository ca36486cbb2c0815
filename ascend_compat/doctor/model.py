"""Finds the config of the model that a question names, in a folder or on a hub."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import Any

from ascend_compat.doctor.record import load_record
from ascend_compat.errors import CompatError
from ascend_compat.model_files import read_config, read_object

#: The key under which a config holds the file in which ModelSlim describes its quantisation.
DESCRIPTION = "quant_model_description"


def config_of(model: str, revision: str | None) -> dict[str, Any]:
    """`model` is a folder, a config.json, an architecture or a name on a hub."""
    path = Path(os.path.expanduser(model))
    if model in load_record().names("architectures") and not path.exists():
        return {"architectures": [model]}
    if not path.exists() and not model.startswith(("/", ".", "~")):
        path = _download(model, revision)
    file = path / "config.json" if path.is_dir() else path
    config = read_config(file)
    config.pop(DESCRIPTION, None)
    if (description := file.with_name(f"{DESCRIPTION}.json")).exists():
        config[DESCRIPTION] = read_object(description)
    # NVIDIA's ModelOpt keeps its settings in a file of its own, which vLLM reads if the config has none.
    if (modelopt := file.with_name("hf_quant_config.json")).exists() and not config.get(
        "quantization_config"
    ):
        config["quantization_config"] = read_object(modelopt)
    return config


def _download(model: str, revision: str | None) -> Path:
    """Return the config's file. Those that describe a quantisation are fetched beside it."""
    try:
        if os.environ.get("VLLM_USE_MODELSCOPE", "").lower() in ("1", "true"):
            from modelscope.hub.file_download import model_file_download as download
        else:
            from huggingface_hub import hf_hub_download as download
        config = Path(download(model, "config.json", revision=revision))
    except ImportError as error:
        raise CompatError(f"{model} is no folder, and that hub needs: pip install {error.name}") from None
    except Exception as error:  # each hub and HTTP client has errors of its own
        raise CompatError(
            f"{model} is no folder, and the hub does not give it: {' '.join(str(error).split())} "
            "Check its name. A gated model needs HF_TOKEN."
        ) from None
    for name in (f"{DESCRIPTION}.json", "hf_quant_config.json"):
        with contextlib.suppress(Exception):  # most models have neither, and each hub says so in its own way
            download(model, name, revision=revision)
    return config
