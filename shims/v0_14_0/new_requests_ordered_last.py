"""A new request is put behind the decodes in a batch, even if its prompt is as short as a decode.

The plugin tells decodes by their length alone, so it gets such a request among them, as on its own vLLM.
"""

from types import SimpleNamespace
from typing import Any

from ascend_compat import Has, Shim, Wrap

_REORDER = "vllm.v1.attention.backends.utils:reorder_batch_to_split_decodes_and_prefills"


def _by_length(reorder: Any, input_batch: Any, scheduler_output: Any, decode_threshold: int = 1) -> Any:
    computed = input_batch.num_computed_tokens_cpu.copy()
    for row, id in enumerate(input_batch.req_ids):
        if scheduler_output.num_scheduled_tokens[id] <= decode_threshold:
            computed[row] = 1
    batch = SimpleNamespace(
        req_ids=input_batch.req_ids, swap_states=input_batch.swap_states, num_computed_tokens_cpu=computed
    )
    return reorder(batch, scheduler_output, decode_threshold)


SHIM = Shim(
    since="0.14.0",
    until="0.19.0",
    plugins_from="0.13.0",
    adapted_in="0.14.0rc1",
    upstream_pr=32118,
    when=[Has(_REORDER, "is_prefill = num_computed_tokens_np == 0")],
    actions=[Wrap(_REORDER, around=_by_length)],
)
