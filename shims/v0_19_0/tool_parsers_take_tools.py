"""A tool parser is given the request's tools when it is built. The plugin's copied chat stream omits them.

Streamed arguments would silently lose the types that the tools declare.
"""

import copy
from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Shim, Wrap

PATCH = "vllm_ascend.patch.platform.patch_glm_tool_call_parser"
STREAM = "vllm.entrypoints.openai.chat_completion.serving:OpenAIServingChat.chat_completion_stream_generator"


def _with_tools(stream: Callable[..., Any], self: Any, request: Any, *args: Any, **kwargs: Any) -> Any:
    if parser := self.tool_parser:
        self = copy.copy(self)  # other requests share the original
        self.tool_parser = lambda tokenizer: parser(tokenizer, request.tools)
    return stream(self, request, *args, **kwargs)


SHIM = Shim(
    since="0.19.0",
    until="0.20.0",
    plugins_from="0.18.0rc1",
    adapted_in="0.19.1rc1",
    upstream_pr=38029,
    when=[
        Has(STREAM, "self.tool_parser(tokenizer, request.tools)"),
        Has(PATCH, "self.tool_parser(tokenizer)"),
    ],
    actions=[Wrap(STREAM, around=_with_tools, once_imported=PATCH)],
)
