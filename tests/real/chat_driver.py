"""A job for test_pretrained.py: `vllm serve MODEL` with no flag but its address, and one question."""

import json

from ascend_compat.verify.inside.job import main
from ascend_compat.verify.inside.server import Server


def chat(model):
    messages = [{"role": "user", "content": "What is the capital of France?"}]
    request = {"model": model, "messages": messages, "temperature": 0, "max_tokens": 12}
    answer = json.loads(Server(None, {"model": model}).ask("/v1/chat/completions", request))
    return answer["choices"][0]["message"]["content"]


if __name__ == "__main__":
    main(chat)
