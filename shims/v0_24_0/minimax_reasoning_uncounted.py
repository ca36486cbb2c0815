"""The plugin counts MiniMax's reasoning tokens only on vLLM 0.23.0, although vLLM still counts none.

MiniMax's `<think>` is in the prompt, so every token before `</think>` is reasoning. The parsers' count serves
the Responses API. The chat API has no such count, and the plugin adds one to its usage.
"""

import json
from collections import Counter
from collections.abc import AsyncIterator, Callable
from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

PARSERS = "vllm.reasoning.minimax_m2_reasoning_parser"
NAMES = ("MiniMaxM2ReasoningParser", "MiniMaxM2AppendThinkReasoningParser")
CHAT = "vllm.entrypoints.openai.chat_completion.serving:OpenAIServingChat"
PATCH = "vllm_ascend.patch.platform.patch_minimax_usage_accounting"
END = "</think>"


def tokens_before(end: int | None, token_ids: Any) -> int:
    return 0 if end is None else [*token_ids, end].index(end)


def until_the_end_of_thinking(count: Callable[..., int], parser: Any, token_ids: Any) -> int:
    return tokens_before(parser.vocab.get(END), token_ids)


class Tally:
    """Counts the reasoning tokens of each choice of one chat, as the engine's results pass."""

    def __init__(self, chat: Any) -> None:
        self.end = chat.renderer.tokenizer.convert_tokens_to_ids(END)
        self.counts: Counter[int] = Counter()
        self.ended: set[int] = set()

    async def watch(self, results: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for result in results:
            for output in result.outputs:
                if output.index not in self.ended:
                    self.counts[output.index] += tokens_before(self.end, output.token_ids)
                if self.end in output.token_ids:
                    self.ended.add(output.index)
            yield result


def serves_minimax(chat: Any, *args: Any, **kwargs: Any) -> bool:
    parser = chat.parser_cls and chat.parser_cls.reasoning_parser_cls
    return bool(parser) and any(base.__name__ in NAMES for base in parser.__mro__)


async def counted_answer(
    answer: Callable[..., Any], chat: Any, request: Any, results: Any, *args: Any, **kwargs: Any
) -> Any:
    tally = Tally(chat)
    response = await answer(chat, request, tally.watch(results), *args, **kwargs)
    if hasattr(response, "usage"):  # an error has none
        response.usage.completion_tokens_details = {"reasoning_tokens": tally.counts.total()}
    return response


async def counted_stream(
    stream: Callable[..., Any], chat: Any, request: Any, results: Any, *args: Any, **kwargs: Any
) -> AsyncIterator[str]:
    tally = Tally(chat)
    async for event in stream(chat, request, tally.watch(results), *args, **kwargs):
        chunk = json.loads(event.removeprefix("data: ")) if '"usage":' in event else {}
        if usage := chunk.get("usage"):
            # A chunk with a choice has that choice's usage so far, and the last chunk has the total.
            count = tally.counts[chunk["choices"][0]["index"]] if chunk["choices"] else tally.counts.total()
            usage["completion_tokens_details"] = {"reasoning_tokens": min(count, usage["completion_tokens"])}
            yield f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n"
        else:
            yield event


SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    when=[Has("vllm.parser.minimax_m2"), Lacks(PARSERS, "count_reasoning_tokens"), Has(PATCH)],
    actions=[
        *(
            Wrap(f"{PARSERS}:{name}.count_reasoning_tokens", around=until_the_end_of_thinking)
            for name in NAMES
        ),
        Wrap(f"{CHAT}.chat_completion_full_generator", around=counted_answer, only_if=serves_minimax),
        Wrap(f"{CHAT}.chat_completion_stream_generator", around=counted_stream, only_if=serves_minimax),
    ],
    covers=[PATCH],
)
