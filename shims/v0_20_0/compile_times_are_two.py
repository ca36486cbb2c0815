"""A worker reports the time that compiling took for the language model and the encoder apart."""

from typing import Any

from ascend_compat import (
    Adapt,
    Has,
    Lacks,
    Shim,
)

WORKER = "vllm_ascend.worker.worker"


def as_times(seconds: float) -> Any:
    from vllm.v1.worker.worker_base import CompilationTimes

    return CompilationTimes(language_model=seconds, encoder=0.0)


SHIM = Shim(
    since="0.20.0",
    plugins_from="0.18.0rc1",
    adapted_in="0.19.1rc1",
    when=[Has("vllm.v1.worker.worker_base:CompilationTimes"), Lacks(WORKER, "CompilationTimes")],
    actions=[Adapt(f"{WORKER}:NPUWorker.compile_or_warm_up_model", result=as_times)],
)
