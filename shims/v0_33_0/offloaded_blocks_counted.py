"""The engine now asks each worker how many blocks its simple offloading connector holds on the host."""

from typing import Any

from ascend_compat import Has, Shim, Supply

METHOD = "get_simple_cpu_offload_num_cpu_blocks"


def count(worker: Any) -> Any:
    """vLLM's own method reads only the process's connector, and nothing of its worker."""
    from vllm.v1.worker.gpu_worker import Worker

    return getattr(Worker, METHOD)(worker)


SHIM = Shim(
    since="0.33.0",
    until="0.35.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(f"vllm.v1.worker.gpu_worker:Worker.{METHOD}")],
    actions=[Supply(f"vllm_ascend.worker.worker:NPUWorker.{METHOD}", count)],
)
