"""The runner's three separate KV-connector steps were deleted in favour of one context manager."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply

MIXIN = "vllm.v1.worker.kv_connector_model_runner_mixin:KVConnectorModelRunnerMixin"


def _connector() -> Any:
    from vllm.distributed import kv_transfer

    return kv_transfer.get_kv_transfer_group() if kv_transfer.has_kv_transfer_group() else None


def _start_loading(scheduler_output: Any) -> None:
    if (connector := _connector()) is not None:
        from vllm.forward_context import get_forward_context

        connector.bind_connector_metadata(scheduler_output.kv_connector_metadata)
        connector.start_load_kv(get_forward_context())


def _wait_for_saves() -> None:
    if (connector := _connector()) is not None:
        connector.wait_for_save()


def _finished(scheduler_output: Any) -> Any:
    connector = _connector()
    return (None, None) if connector is None else connector.get_finished(scheduler_output.finished_req_ids)


SHIM = Shim(
    since="0.15.0",
    until="0.34.0",
    adapted_in="0.15.0rc1",
    upstream_pr=32077,
    when=[Has(MIXIN), Lacks(f"{MIXIN}.maybe_setup_kv_connector")],
    actions=[
        Supply(f"{MIXIN}.maybe_setup_kv_connector", staticmethod(_start_loading)),
        Supply(f"{MIXIN}.maybe_wait_for_kv_save", staticmethod(_wait_for_saves)),
        Supply(f"{MIXIN}.get_finished_kv_transfers", staticmethod(_finished)),
    ],
)
