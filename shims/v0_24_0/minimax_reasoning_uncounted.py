"""The plugin counts MiniMax's reasoning tokens only on vLLM 0.23.0, although one parser still counts none.

The Responses API gets its count back. Chat's came from a patch to code that vLLM has rebuilt.
"""

from typing import Any

from ascend_compat import (
    Has,
    Lacks,
    Shim,
    Supply,
)

PARSER = "vllm.reasoning.minimax_m2_reasoning_parser:MiniMaxM2AppendThinkReasoningParser"
METHOD = f"{PARSER}.count_reasoning_tokens"
PATCH = "vllm_ascend.patch.platform.patch_minimax_usage_accounting"


def until_the_end_of_thinking(parser: Any, token_ids: Any) -> int:
    return 0 if parser.end_token_id is None else [*token_ids, parser.end_token_id].index(parser.end_token_id)


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    when=[Has("vllm.parser.minimax_m2"), Lacks(METHOD), Has(PATCH)],
    actions=[Supply(METHOD, until_the_end_of_thinking)],
    covers=[METHOD],
    broken=["reasoning tokens in the usage of a chat with MiniMax"],
)
