"""The engine gives the scheduler its block size, as the fourth argument."""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Shim, Wrap

_BASE = "vllm.v1.core.sched.scheduler:Scheduler.__init__"


def _hold(init: Callable[..., None], self: Any, *args: Any, block_size: int, **kwargs: Any) -> None:
    self.block_size = block_size
    init(self, *args, **kwargs)


def _insert(init: Callable[..., None], self: Any, *args: Any) -> None:
    """AscendScheduler passes everything else on by position."""
    init(self, *args[:3], self.block_size, *args[3:])


SHIM = Shim(
    since="0.11.1",
    adapted_in="0.12.0rc1",
    upstream_pr=26296,
    when=[Has(_BASE, "block_size: int")],
    actions=[
        Wrap("vllm_ascend.core.scheduler:AscendScheduler.__init__", around=_hold),
        Wrap(_BASE, around=_insert, only_if=lambda self, *args, **kwargs: "block_size" in vars(self)),
    ],
    covers=[f"{_BASE}.mm_registry"],
)
