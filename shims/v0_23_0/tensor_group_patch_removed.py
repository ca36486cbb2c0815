"""The helper that lent a drafter another tensor-parallel group is gone."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ascend_compat import (
    Lacks,
    Shim,
    Supply,
)

STATE = "vllm.distributed.parallel_state"


@contextmanager
def lending(group: Any) -> Iterator[None]:
    from vllm.distributed import parallel_state

    own, parallel_state._TP = parallel_state._TP, group
    try:
        yield
    finally:
        parallel_state._TP = own


SHIM = Shim(
    since="0.23.0",
    plugins_from="0.21.0rc1.dev0",
    adapted_in="0.21.0rc1",
    when=[
        Lacks(f"{STATE}:patch_tensor_parallel_group"),
        Lacks("vllm_ascend.spec_decode.llm_base_proposer", "def patch_tensor_parallel_group"),
    ],
    actions=[Supply(f"{STATE}:patch_tensor_parallel_group", lending)],
)
