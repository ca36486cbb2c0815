"""The V2 runner's batch gained a field with a default, which a subclass's required field may not follow.

Every worker imports that subclass.
"""

from ascend_compat import Has, KeywordOnly, Shim

MODULE = "vllm.v1.worker.gpu.input_batch"

SHIM = Shim(
    since="0.28.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.27.1rc1",
    when=[Has(f"{MODULE}:InputBatch.max_query_len", "= None")],
    actions=[KeywordOnly(f"{MODULE}:InputBatch")],
)
