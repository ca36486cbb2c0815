"""A resumed request is sent as a new one, so the data of cached requests is made from one list.

The plugin's wrapper passes two. It acts only with the V1 runner, and is passed over.
"""

from typing import Any

from ascend_compat import (
    Has,
    Lacks,
    Shim,
    Wrap,
)

METHOD = "vllm.v1.core.sched.scheduler:Scheduler._make_cached_request_data"


def unwrapped(wrapper: Any, *args: Any, **kwargs: Any) -> Any:
    return wrapper.__wrapped__(*args, **kwargs)


SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(METHOD), Lacks(METHOD, "resumed_reqs")],
    actions=[Wrap(METHOD, around=unwrapped, once_imported="vllm_ascend.patch.platform.patch_pp_mtp")],
    covers=[METHOD],
)
