"""The status of a request that waits for its grammar was renamed. The plugin's copied loops test for it."""

from typing import Any

from ascend_compat import Has, Shim, Supply

STATUS = "vllm.v1.request:RequestStatus"


def _new_member() -> Any:
    from vllm.v1.request import RequestStatus

    return RequestStatus.WAITING_FOR_STRUCTURED_OUTPUT_GRAMMAR


SHIM = Shim(
    since="0.19.0",
    adapted_in="0.19.1rc1",
    upstream_pr=38048,
    when=[Has(f"{STATUS}.WAITING_FOR_STRUCTURED_OUTPUT_GRAMMAR")],
    actions=[Supply(f"{STATUS}.WAITING_FOR_FSM", build=_new_member)],
)
