"""A worker process is handed the writing end of its ready pipe. The plugin's EPLB executor sends both."""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Shim, Wrap

MAIN = "vllm.v1.executor.multiproc_executor:WorkerProc.worker_main"


def _writing_end(main: Callable[..., None], *args: Any, ready_pipe: Any, **kwargs: Any) -> None:
    if isinstance(ready_pipe, tuple):
        reader, ready_pipe = ready_pipe
        reader.close()
    main(*args, ready_pipe=ready_pipe, **kwargs)


SHIM = Shim(
    since="0.18.0",
    adapted_in="0.18.0rc1",
    upstream_pr=28053,
    when=[Has(MAIN, "inherited_fds")],
    actions=[Wrap(MAIN, around=_writing_end)],
)
