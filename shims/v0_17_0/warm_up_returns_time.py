"""Workers return their compilation time from warm-up, and the executor takes the largest."""

from typing import Any

from ascend_compat import Has, Shim, Wrap

PLUGINS = "vllm_ascend.worker.worker:NPUWorker.compile_or_warm_up_model"


def _compilation_time(result: Any, self: Any) -> Any:
    return self.vllm_config.compilation_config.compilation_time if result is None else result


SHIM = Shim(
    since="0.17.0",
    until="0.20.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.16.0rc1",
    upstream_pr=35503,
    when=[Has("vllm.v1.worker.worker_base:WorkerBase.compile_or_warm_up_model", "-> float")],
    actions=[Wrap(PLUGINS, after=_compilation_time)],
)
