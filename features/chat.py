"""A chat request, through the model's template."""

from __future__ import annotations

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import GREEDY, Output, Trial


def run(trial: Trial) -> list[Output]:
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "What is the capital of France?"},
    ]
    return trial.generate([{"messages": messages, **GREEDY}])


FEATURE = Feature(
    flag="a chat request",
    called_as=[
        "vllm.entrypoints.chat_utils:_parse_chat_message_content",
        "vllm.renderers.chat_utils:_parse_chat_message_content",
        "vllm.renderers.chat_utils.chat_message:parse_chat_message_content",
    ],
    variables={"VLLM_WORKER_MULTIPROC_METHOD": "spawn"},
    launcher="server",
    pack="server",
    run=run,
)
