"""With several MTP layers, the drafter reads past the buffer of the prompt tokens that follow a chunk.

Each layer reads one token further ahead. vLLM sizes the buffer for that, but the plugin's V2 runner replaces
the object that holds it, and leaves room for one token only. Whatever lies behind it is taken for a token.
"""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap


def make_room(result: None, runner: Any, *args: Any, **kwargs: Any) -> None:
    rows, states = runner.vllm_config.num_prefill_lookahead_tokens, runner.req_states
    if rows > 1:
        states.next_prefill_tokens = states.next_prefill_tokens.new_zeros(rows, states.max_num_reqs)


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.35.0rc1",
    when=[
        Has("vllm_ascend.worker.v2.spec_decode.multi_module_mtp.speculator"),
        Lacks("vllm_ascend.worker.v2.states", "num_prefill_lookahead"),
    ],
    actions=[Wrap("vllm_ascend.worker.v2.model_runner:NPUModelRunner.__init__", after=make_room)],
)
