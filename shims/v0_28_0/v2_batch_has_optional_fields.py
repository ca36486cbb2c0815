"""The V2 runner's batch gained a field with a default, which a subclass's required field may not follow.

Every worker imports that subclass.
"""

from dataclasses import MISSING, fields

from ascend_compat import (
    Has,
    Run,
    Shim,
)

MODULE = "vllm.v1.worker.gpu.input_batch"


def by_keyword_only() -> None:
    """A subclass reads these records to make its constructor. vLLM's own is made already."""
    from vllm.v1.worker.gpu.input_batch import InputBatch

    for field in fields(InputBatch):
        if (field.default, field.default_factory) != (MISSING, MISSING):
            field.kw_only = True


SHIM = Shim(
    since="0.28.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.27.1rc1",
    when=[Has(f"{MODULE}:InputBatch.max_query_len", "= None")],
    actions=[Run(MODULE, by_keyword_only)],
    covers=["vllm_ascend.worker.v2.input_batch.AscendInputBatch.seq_lens_np"],
)
