"""The executor asks every worker by name to reset its encoder cache, as when weights are updated."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply

METHOD = "vllm_ascend.worker.worker:NPUWorker.reset_encoder_cache"


def reset_encoder_cache(self: Any) -> None:
    self.model_runner.reset_encoder_cache()


SHIM = Shim(
    since="0.16.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.16.0rc1",
    upstream_pr=33452,
    when=[Has("vllm.v1.executor.abstract:Executor.reset_encoder_cache"), Lacks(METHOD)],
    actions=[Supply(METHOD, reset_encoder_cache)],
    covers=["vllm.v1.worker.worker_base.WorkerBase.reset_encoder_cache"],
)
