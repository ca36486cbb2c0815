"""An inverted condition makes every step wait for the last step's tokens, even if no request reads them."""

from typing import Any

from ascend_compat import Has, Shim, Wrap

MAKE_METADATA = "vllm.v1.worker.gpu_input_batch:InputBatch._make_sampling_metadata"


def without_unread_tokens(metadata: Any, batch: Any) -> Any:
    if batch.no_penalties and not batch.bad_words_token_ids and not batch.logitsprocs_need_output_token_ids:
        metadata.output_token_ids = []
    return metadata


SHIM = Shim(
    since="0.21.0",
    until="0.22.0",
    plugins_from="0.19.1rc1",
    adapted_in="0.21.0rc1",  # on its native pair the wait is native too
    upstream_pr=34668,
    when=[Has(MAKE_METADATA, "or not thinking_budget_tracks_reqs")],
    actions=[Wrap(MAKE_METADATA, after=without_unread_tokens)],
)
