"""With --enable-prompt-embeds, the V1 runner could skip the embedding of a generated or drafted token.

It embeds only the positions that are marked as tokens, and marks one more in each step. With async scheduling
and drafts a request moves on faster than that, and the model read an earlier step's embeddings. Only a prompt
can hold embeddings, so here everything after the prompt is marked from the start.
"""

from typing import Any

from ascend_compat import Has, Shim, Wrap

BATCH = "vllm_ascend.worker.npu_input_batch:NPUInputBatch"


def mark_after_prompt(result: Any, batch: Any, request: Any) -> Any:
    row = batch.req_id_to_index[request.req_id]
    batch.is_token_ids[row, batch.num_prompt_tokens[row] :] = True
    if request.prompt_token_ids is None:
        # The drafter looks these ids up, and an earlier request may have left the placeholder -1 there.
        batch.token_ids_cpu[row, : batch.num_prompt_tokens[row]] = 0
    return result


def mark_freed_row(row: int | None, batch: Any, *args: Any, **kwargs: Any) -> int | None:
    """A request that is moved to this row brings only the marks up to its present length."""
    if row is not None:
        batch.is_token_ids[row, : batch.num_prompt_tokens[row]] = True
    return row


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(BATCH, "self.is_token_ids")],
    actions=[
        Wrap(f"{BATCH}.add_request", after=mark_after_prompt),
        Wrap(f"{BATCH}.remove_request", after=mark_freed_row),
    ],
)
