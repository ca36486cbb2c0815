import asyncio
import json
from types import SimpleNamespace

from tests.real import pair
from tests.real.harness import on_pair, proves


@on_pair(plugin="0.23.0.post1", vllm="0.23.0", shims=False)
@proves(
    "minimax-reasoning-uncounted",
    plugin="0.23.0.post1",
    vllm="0.24.0",
    fails_with=r"counted \[0, 0\]",
    caller="the Responses API",
)
def test_tokens_before_the_end_of_thinking_are_counted():
    import vllm_ascend.patch.platform  # noqa: F401
    from vllm.reasoning import ReasoningParserManager

    tokenizer = minimax_tokenizer()
    end = tokenizer.convert_tokens_to_ids("</think>")
    for name in ("minimax_m2", "minimax_m2_append_think"):
        parser = ReasoningParserManager.get_reasoning_parser(name)(tokenizer)
        counts = [parser.count_reasoning_tokens(ids) for ids in ([7, 8, 9, end, 5], [7, 8, 9])]
        assert counts == [3, 3], f"{name} counted {counts}"


def minimax_tokenizer():
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(pair.tiny_model())
    tokenizer.add_tokens(["<think>", "</think>", "<minimax:tool_call>", "</minimax:tool_call>"])
    return tokenizer


@proves("minimax-reasoning-uncounted", plugin="0.23.0.post1", vllm="0.24.0", fails_with=r"usage has \[None")
def test_a_chat_has_the_count_in_its_usage():
    """Two choices, of which the first thinks for three tokens and the second for all four."""
    import vllm_ascend.patch.platform  # noqa: F401
    from vllm import CompletionOutput, RequestOutput
    from vllm.entrypoints.openai.chat_completion.protocol import ChatCompletionRequest
    from vllm.entrypoints.openai.chat_completion.serving import OpenAIServingChat
    from vllm.entrypoints.openai.engine.protocol import RequestResponseMetadata

    tokenizer, config = minimax_tokenizer(), pair.engine_config()
    end = tokenizer.convert_tokens_to_ids("</think>")
    engine = SimpleNamespace(
        vllm_config=config,
        model_config=config.model_config,
        renderer=SimpleNamespace(tokenizer=tokenizer),
        input_processor=None,
    )
    chat = OpenAIServingChat(
        engine,
        None,
        "assistant",
        openai_serving_render=None,
        request_logger=None,
        chat_template=None,
        chat_template_content_format="auto",
        reasoning_parser="minimax_m2",
    )

    async def results(steps):
        for step in steps:
            last = step is steps[-1]
            choices = [
                CompletionOutput(
                    index, tokenizer.decode(ids), ids, None, None, finish_reason="stop" if last else None
                )
                for index, ids in enumerate(step)
            ]
            yield RequestOutput("id", "Hi", [5], None, choices, finished=last)

    def arguments(steps, **options):
        request = ChatCompletionRequest(messages=[{"role": "user", "content": "Hi"}], n=2, **options)
        return request, results(steps), "id", "tiny", [], tokenizer, RequestResponseMetadata(request_id="id")

    async def usages():
        whole = await chat.chat_completion_full_generator(
            *arguments([([70, 71, 72, end, 73], [70, 71, 72, 73])])
        )
        options = {"stream": True, "stream_options": {"include_usage": True, "continuous_usage_stats": True}}
        steps = [([70, 71], [70]), ([72, end], [71]), ([73], [72, 73])]
        *events, _done = [
            each async for each in chat.chat_completion_stream_generator(*arguments(steps, **options))
        ]
        chunks = [json.loads(event.removeprefix("data: ")) for event in events]
        return [whole.model_dump()["usage"], *(chunk["usage"] for chunk in chunks[-3:])]

    counts = [usage.get("completion_tokens_details") for usage in asyncio.run(usages())]
    assert counts == [{"reasoning_tokens": count} for count in (7, 3, 4, 7)], f"the usage has {counts}"
