"""Chooses between real ranks and simulated ones. Two cores can run two real ranks, and no more."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from ascend_compat.errors import CompatError

REAL_RANKS = 2
_EXECUTOR = "ascend_compat.verify.inside.first_rank.FirstRankExecutor"


def _size(engine: Mapping[str, Any], kind: str) -> int:
    return int(engine.get(f"{kind}_parallel_size", 1))


def rank_count(engine: Mapping[str, Any]) -> int:
    """Return how many ranks these engine arguments ask for. A value may be text, as typed in a command."""
    return math.prod(_size(engine, kind) for kind in ("tensor", "pipeline", "data", "prefill_context"))


def simulated(engine: dict[str, Any]) -> dict[str, Any]:
    """Return engine arguments with which only rank 0 runs, if `engine` asks for more than two ranks.

    Raises CompatError if those ranks form a pipeline, since its first stage alone gives no tokens.
    """
    if rank_count(engine) <= REAL_RANKS:
        return engine
    if _size(engine, "pipeline") > 1:
        raise CompatError(
            "the CPU stand-in runs a pipeline only as two stages of one rank each. "
            "Leave out --pipeline-parallel-size, or set it to 2 and leave out the other parallel sizes."
        )
    one_front_end = {"api_server_count": 1} if _size(engine, "data") > 1 else {}
    return {**engine, **one_front_end, "distributed_executor_backend": _EXECUTOR}
