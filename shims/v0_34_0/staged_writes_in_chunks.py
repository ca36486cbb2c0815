"""Staged writes are joined straight into a host buffer's memory.

The plugin's buffer copies to the card only the rows that were assigned to, so no prompt would arrive.
"""

from typing import Any

from ascend_compat import (
    Has,
    Shim,
    Wrap,
)

METHOD = "vllm.v1.worker.gpu.buffer_utils:UvaBufferPool.copy_chunks_to_uva"


def by_assignment(copy: Any, pool: Any, chunks: Any, n: int) -> Any:
    import numpy

    return pool.copy_to_uva(numpy.concatenate(chunks))


SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(METHOD)],
    actions=[Wrap(METHOD, around=by_assignment)],
)
