"""Scheduler._free_request also returns the encoder cache's transfer parameters.

The recompute scheduler would send the pair to the client as the KV transfer parameters.
"""

from typing import Any

from ascend_compat import Adapt, Has, Shim, UnsupportedError

FREE = "vllm.v1.core.sched.scheduler:Scheduler._free_request"


def kv_parameters(both: tuple[Any, Any]) -> Any:
    kv, encoder = both
    if encoder:
        raise UnsupportedError(
            "This vllm-ascend's recompute scheduler cannot return an encoder cache connector's parameters "
            "(shim free-request-returns-pair). Turn one of the two off."
        )
    return kv


SHIM = Shim(
    since="0.26.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.26.0rc1",
    upstream_pr=42433,
    when=[Has(FREE, "ec_xfer_params")],
    actions=[
        Adapt("vllm_ascend.core.recompute_scheduler:RecomputeScheduler._free_request", result=kv_parameters)
    ],
    covers=[FREE],
)
