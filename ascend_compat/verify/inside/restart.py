"""Starts an engine and ends it, so that the next start finds the caches of an earlier one."""

from __future__ import annotations

import multiprocessing
import os
from typing import Any

#: A feature sets this variable to be proved on an engine's second start.
RESTART = "ASCEND_COMPAT_VERIFY_RESTART"


def start_once_before(engine: dict[str, Any]) -> None:
    """Call this before the process has an engine of its own."""
    earlier = multiprocessing.get_context("fork").Process(target=_start, args=[engine])
    earlier.start()
    earlier.join()
    if earlier.exitcode:
        raise RuntimeError("the engine's first start failed, with the error above")


def _start(engine: dict[str, Any]) -> None:
    from vllm import LLM

    LLM(**engine, disable_log_stats=False)
    os._exit(0)  # vLLM's shutdown takes seconds
