"""The V2 runner asks whether a batch may use a decode graph, where it asked whether the batch has a prefill.

The plugin passes `has_prefill` in that position, which now means the reverse. Only vLLM's own back ends can
run a prefill of one token as a decode, so here such a batch stays a prefill.
"""

from typing import Any

from ascend_compat import Has, Shim, Wrap


def graph_unless_prefill(result: Any, *args: Any, **kwargs: Any) -> Any:
    from vllm.v1.worker.utils import get_uniform_decode_token_count

    state, _ = result
    if state is None:
        return result
    eligible, longest = not state.has_prefill, int(state.num_scheduled_tokens.max())
    count = get_uniform_decode_token_count(len(state.req_ids), state.num_tokens, longest, eligible)
    return state._replace(decode_graph_eligible=eligible, prefill_runs_as_decode_np=None), count


def with_eligibility(init: Any, batch: Any, **fields: Any) -> None:
    init(batch, **{"decode_graph_eligible": not fields["has_prefill"], **fields})


SHIM = Shim(
    since="0.31.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.v1.worker.utils:get_uniform_decode_token_count", "decode_graph_eligible")],
    actions=[
        Wrap(
            "vllm_ascend.worker.v2.model_runner:NPUModelRunner.gather_batch_req_state",
            after=graph_unless_prefill,
        ),
        Wrap("vllm_ascend.worker.v2.input_batch:AscendInputBatch.__init__", around=with_eligibility),
    ],
)
