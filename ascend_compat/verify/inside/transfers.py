"""What the features that move KV blocks share. Their engine's worker is in this process.

A connector copies on background threads, and the engine takes empty steps until it hears of the end. The
number of those steps must not depend on timing, so here the worker waits for each copy that it starts.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import Any

from ascend_compat.declare.trial import NotShown, Output, Trial

_PATIENCE = 60.0


def connector() -> Any:
    """The worker's half of the engine's connector."""
    from vllm.distributed.kv_transfer import get_kv_transfer_group

    return get_kv_transfer_group()


def wait_until(done: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not done():
        if time.monotonic() > deadline:
            raise NotShown(f"{what} did not happen within {_PATIENCE:.0f} seconds")
        time.sleep(0.001)


def _queues_are_empty() -> bool:
    queues = (vars(each)["request_queue"] for each in threading.enumerate() if "request_queue" in vars(each))
    return not any(queue.unfinished_tasks for queue in queues)


def wait_for_threads_after(method: str) -> None:
    """Make this method of the connector return only when the plugin's transfer threads are idle."""
    start = getattr(connector(), method)

    def start_and_wait(*args: Any, **options: Any) -> Any:
        result = start(*args, **options)
        wait_until(_queues_are_empty, "the end of a KV transfer")
        return result

    setattr(connector(), method, start_and_wait)


def empty_cache(trial: Trial) -> bool:
    """Empty the prefix cache, after the steps that end its transfers. That fails if a block is still held."""
    for _ in range(3):
        trial.llm.llm_engine.step()
    return bool(trial.llm.reset_prefix_cache())


def save_and_load(trial: Trial) -> list[Output]:
    """Answer the prompts, empty the card's prefix cache, and answer them again from the connector's copy."""
    outputs = trial.greedy()
    trial.require(empty_cache(trial), "the connector still holds blocks of finished requests")
    again = trial.greedy()
    trial.facts["tokens loaded"] = again[0]["cached"]
    trial.require(trial.facts["tokens loaded"], "nothing was loaded through the connector")
    return outputs + again
