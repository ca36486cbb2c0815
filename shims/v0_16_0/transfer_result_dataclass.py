"""A finished KV offload is reported as a TransferResult, where it was a (job, success) tuple."""

from typing import Any

from ascend_compat import Adapt, Has, Shim


def _as_results(finished: list[Any]) -> list[Any]:
    from vllm.v1.kv_offload.worker.worker import TransferResult

    return [TransferResult(*each) if isinstance(each, tuple) else each for each in finished]


SHIM = Shim(
    since="0.16.0",
    until="0.25.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.15.0rc1",
    upstream_pr=27492,
    when=[Has("vllm.v1.kv_offload.worker.worker:TransferResult.job_id")],
    actions=[
        Adapt("vllm_ascend.kv_offload.cpu_npu:CpuNpuOffloadingHandler.get_finished", result=_as_results)
    ],
    covers=["vllm.v1.kv_offload.worker.worker.TransferResult"],
)
