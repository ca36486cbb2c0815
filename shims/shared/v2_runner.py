"""The plugin's V2 runner follows one commit of vLLM, and is too large to bridge to any other."""

from typing import Any

from ascend_compat import UnsupportedError, Wrap

BROKEN = ["v2-runner"]
CODE = [
    "vllm_ascend.worker.v2",
    "vllm_ascend._310p.worker.v2",
    *(f"vllm_ascend.patch.worker.patch_{name}" for name in ("v2", "v2_eagle", "v2_egale")),
]


def _refuse_if_chosen(*args: Any, **kwargs: Any) -> None:
    from vllm import envs

    if envs.VLLM_USE_V2_MODEL_RUNNER:
        raise UnsupportedError(
            "This vllm-ascend's V2 model runner was written for another vLLM, and no shim bridges it. "
            "Unset VLLM_USE_V2_MODEL_RUNNER."
        )


REFUSE_V2 = Wrap("vllm_ascend.worker.worker:NPUWorker.__init__", before=_refuse_if_chosen)
