"""The plugin's schedulers give connectors a function that looks blocks up. This release takes the blocks."""

from typing import Any

from ascend_compat import Has, Shim, Wrap


def look_up_now(init: Any, state: Any, *args: Any, **kwargs: Any) -> None:
    if resolve := kwargs.pop("resolve_block_ids", None):
        kwargs["block_ids"] = {request_id: resolve(request_id) for request_id in kwargs.pop("req_ids")}
    init(state, *args, **kwargs)


STATE = "vllm.v1.core.sched.output:KVConnectorBlockState"

SHIM = Shim(
    since="0.29.0",
    until="0.30.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.29.0rc1",
    when=[Has(f"{STATE}.block_ids")],
    actions=[Wrap(f"{STATE}.__init__", around=look_up_now)],
    covers=[STATE],
)
