"""Fills vLLM's cache of model classes in one go. A launch would start a Python for each class it lacks."""

from __future__ import annotations

from typing import Any

from ascend_compat.verify.inside.job import main


def inspect_models(engines: list[dict[str, Any]]) -> None:
    from vllm.engine.arg_utils import EngineArgs
    from vllm.model_executor.models import registry

    registry._run_in_subprocess = lambda function: function()
    for engine in engines:
        EngineArgs(**engine).create_engine_config()


if __name__ == "__main__":
    main(inspect_models)
