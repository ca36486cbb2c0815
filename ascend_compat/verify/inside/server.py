"""An engine behind `ascend-compat run -- vllm serve`, on loopback."""

from __future__ import annotations

import itertools
import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ascend_compat.declare.trial import Output, Trial

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Server(Trial):
    def __init__(self, models: Path | None, engine: dict[str, Any]) -> None:
        super().__init__(models)
        self._requests = itertools.count()
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.model, self.address = engine.pop("model"), f"http://127.0.0.1:{port}"
        status = self.start(
            ["vllm", "serve", self.model, *_flags({**engine, "host": "127.0.0.1", "port": port})]
        )
        while status() is None:
            try:
                self.ask("/health")
                return
            except OSError:  # not listening yet
                time.sleep(0.25)
        raise RuntimeError(f"the server exited with status {status()} before it answered")

    def start(self, command: list[str]) -> Callable[[], int | None]:
        """Returns what tells its exit status."""
        launcher = [sys.executable, "-m", "ascend_compat", "run", "--"]
        whole = command if os.environ.get("ASCEND_COMPAT") == "0" else [*launcher, *command]
        return subprocess.Popen(whole, stdin=subprocess.DEVNULL).poll

    def ask(self, path: str, body: object = None, **headers: str) -> str:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(
            self.address + path, data, {"Content-Type": "application/json", **headers}
        )
        try:
            with _DIRECT.open(request) as response:
                return str(response.read().decode())
        except urllib.error.HTTPError as error:
            raise RuntimeError(f"{path} answered {error.code}: {error.read().decode()}") from None

    def greedy(self, **options: Any) -> list[Output]:
        """Also holds the server to what it adds to the engine: the list of models, and the text."""
        import transformers

        listed = [entry["id"] for entry in json.loads(self.ask("/v1/models"))["data"]]
        self.require(self.model in listed, f"/v1/models lists {listed}, not {self.model}")
        tokenizer = transformers.AutoTokenizer.from_pretrained(self.model)
        outputs = super().greedy(**options)
        for output in outputs:
            text = tokenizer.decode(output["tokens"], skip_special_tokens=True)
            self.require_output(
                output["text"].strip() == text.strip(),
                f"the completion is {output['text']!r}, where transformers has {text!r}",
            )
        return outputs

    def generate(self, requests: Sequence[dict[str, Any]], **options: Any) -> list[Output]:
        """A request with `messages` is a chat. The options are HTTP headers.

        The requests go one at a time, or timing would decide which of them share a batch.
        """
        outputs = []
        for request in requests:
            outputs += self.complete(request, options)
            self.wait_until_idle()
        return outputs

    def next_request_id(self) -> dict[str, str]:
        """Return a header that numbers a request, in place of the server's random id."""
        return {"X-Request-Id": f"{next(self._requests):04}"}

    def wait_until_idle(self) -> None:
        """Replicas go on stepping for a while after the last answer, and a new request would join them."""
        counts: list[str] = []
        while len(counts) < 3 or len(set(counts[-3:])) > 1:
            counts.append(self.ask("/collective_rpc", {"method": "count_calls"}))
            time.sleep(0.02)

    def complete(self, request: dict[str, Any], headers: dict[str, str]) -> list[Output]:
        body = {"model": self.model, "return_tokens_as_token_ids": True, "return_token_ids": True, **request}
        chat, headers = "messages" in request, {**headers, **self.next_request_id()}
        if chat:
            body.update(logprobs=True, top_logprobs=request["logprobs"])
        answer = json.loads(self.ask("/v1/chat/completions" if chat else "/v1/completions", body, **headers))
        outputs = [
            Output(
                prompt=(answer if chat else choice)["prompt_token_ids"],
                tokens=choice["token_ids"],
                logprobs=_steps(choice["logprobs"] or {}),
                greedy=request["temperature"] == 0,
                stopped=choice["finish_reason"] == "stop",
                text=choice["message"]["content"] if chat else choice["text"],
            )
            for choice in answer["choices"]
        ]
        return self.answers_to(request, outputs)

    def metric(self, name: str) -> int:
        lines = self.ask("/metrics").splitlines()
        return sum(int(float(line.split()[-1])) for line in lines if line.startswith(f"{name}_total{{"))

    def on_workers(self, method: str, *args: str) -> None:
        self.ask("/collective_rpc", {"method": method, "args": args})


def _steps(logprobs: dict[str, Any]) -> list[dict[str, float]]:
    """The log-probabilities of a completion or of a chat, by token id."""
    steps = logprobs.get("top_logprobs") or [
        {each["token"]: each["logprob"] for each in step["top_logprobs"]}
        for step in logprobs.get("content") or ()
    ]
    return [{name.removeprefix("token_id:"): each for name, each in (step or {}).items()} for step in steps]


def _flags(engine: dict[str, Any]) -> list[str]:
    flags = []
    for name, value in engine.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            flags.append(f"--{flag}" if value else f"--no-{flag}")
        elif isinstance(value, list):
            flags += [f"--{flag}", *value]
        else:
            flags.append(f"--{flag}={json.dumps(value) if isinstance(value, dict) else value}")
    return flags
