from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts


@proves("chat-stream-template-options", plugin="0.19.1rc1", vllm="0.20.2", fails_with="chat_template_kwargs")
def test_a_streams_parser_gets_the_templates_options():
    pair.engine_config()
    from vllm.entrypoints.openai.chat_completion.protocol import ChatCompletionRequest

    given = []
    attributes = {"tool_parser": None, "parser_cls": lambda *_, **options: given.append(options)}
    options = {"chat_template_kwargs": {"enable_thinking": False}}
    assert parts.chat_stream(ChatCompletionRequest(messages=[]), attributes, **options) == [
        "data: [DONE]\n\n"
    ]
    assert given == [options]
