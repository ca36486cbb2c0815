from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts


@proves("tool-parsers-take-tools", plugin="0.18.0", vllm="0.19.1", fails_with=r"assert \[(None|\[\])\]")
def test_a_streams_tool_parser_knows_the_requests_tools():
    pair.engine_config()
    from vllm.entrypoints.openai.chat_completion.protocol import ChatCompletionRequest
    from vllm.tool_parsers.pythonic_tool_parser import PythonicToolParser

    known = []

    class Parser(PythonicToolParser):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            known.append(self.tools)

    request = ChatCompletionRequest(messages=[], tools=[{"type": "function", "function": {"name": "add"}}])
    chunks = parts.chat_stream(request, {"tool_parser": Parser, "enable_auto_tools": True})
    assert chunks == ["data: [DONE]\n\n"]
    assert known == [request.tools]
