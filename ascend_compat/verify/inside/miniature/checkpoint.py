"""Writes seeded weights for a miniature, as transformers saves them. It needs no vLLM."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

from ascend_compat.verify.inside.job import main
from ascend_compat.verify.inside.miniature import seeded


def model_class(architecture: str) -> Any:
    """None if transformers lacks it. Publishers and transformers differ in capitals: MoE and Moe."""
    import transformers

    name = next((name for name in transformers.__all__ if name.lower() == architecture.lower()), None)
    return name and getattr(transformers, name)


def write(folder: str, architecture: str, model_type: str | None) -> bool:
    """False if transformers lacks the model."""
    import torch

    kind = model_class(architecture)
    if not kind or model_type != kind.config_class.model_type:
        return False
    with torch.device("meta"):
        model = kind(kind.config_class.from_pretrained(folder)).float()
    seeded.refuse_large(dict(model.named_parameters()))
    model.to_empty(device="cpu").tie_weights()
    for name, tensor in model.state_dict().items():
        tensor.copy_(seeded.seeded(name, tensor))
    model.save_pretrained(saved := Path(folder, "saved"))
    shutil.move(saved / "model.safetensors", folder)
    shutil.rmtree(saved)
    return True


if __name__ == "__main__":
    main(write)
