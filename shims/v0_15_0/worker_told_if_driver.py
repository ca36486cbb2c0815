"""The executor now tells each worker process whether it is a driver. The plugin's EPLB executor does not."""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Shim, Wrap

INIT = "vllm.v1.executor.multiproc_executor:WorkerProc.__init__"


def _untold(self: Any, *args: Any, **kwargs: Any) -> bool:
    return not args and "is_driver_worker" not in kwargs


def _first_of_its_group(init: Callable[..., None], self: Any, **kwargs: Any) -> None:
    group_size = kwargs["vllm_config"].parallel_config.tensor_parallel_size
    init(self, is_driver_worker=kwargs["rank"] % group_size == 0, **kwargs)


SHIM = Shim(
    since="0.15.0",
    adapted_in="0.15.0rc1",
    upstream_pr=28506,
    when=[Has(INIT, "is_driver_worker: bool")],
    actions=[Wrap(INIT, only_if=_untold, around=_first_of_its_group)],
)
