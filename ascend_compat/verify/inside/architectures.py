"""Imports every model of vLLM, to find those that need a newer transformers than is installed."""

from __future__ import annotations

import re

from ascend_compat.verify.inside.job import main


def unloadable() -> dict[str, str]:
    from vllm.model_executor.models.registry import ModelRegistry
    from vllm.plugins import load_general_plugins

    load_general_plugins()
    errors = {}
    for name, model in ModelRegistry.models.items():
        try:
            model.load_model_cls()
        except Exception as error:  # many need CUDA's packages, which is not what is asked here
            if isinstance(error, ImportError) and re.match(r"transformers\b", error.name or ""):
                errors[name] = str(error).partition(" (/")[0]
    return dict(sorted(errors.items()))


if __name__ == "__main__":
    main(unloadable)
