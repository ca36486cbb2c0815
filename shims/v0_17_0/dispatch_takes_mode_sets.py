"""The graph dispatcher takes sets of allowed and forbidden modes in place of disable_full."""

from typing import Any

from ascend_compat import Adapt, Has, Shim

DISPATCH = "vllm.v1.cudagraph_dispatcher:CudagraphDispatcher.dispatch"


def _forbidden(disable_full: bool) -> set[Any] | None:
    from vllm.config import CUDAGraphMode

    return {CUDAGraphMode.FULL} if disable_full else None


SHIM = Shim(
    since="0.17.0",
    until="0.34.0",
    plugins_from="0.15.0rc1",
    adapted_in="0.16.0rc1",
    upstream_pr=34102,
    when=[Has(DISPATCH, "invalid_modes")],
    actions=[Adapt(DISPATCH, convert={"disable_full": _forbidden}, rename={"disable_full": "invalid_modes"})],
)
