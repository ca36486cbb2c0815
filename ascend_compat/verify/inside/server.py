"""An engine behind `ascend-compat run -- vllm serve`, on loopback."""

from __future__ import annotations

import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ascend_compat.declare.trial import Output, Trial

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Server(Trial):
    def __init__(self, models: Path | None, engine: dict[str, Any]) -> None:
        super().__init__(models)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.model, self.address = engine.pop("model"), f"http://127.0.0.1:{port}"
        os.environ["VLLM_SERVER_DEV_MODE"] = "1"  # serves /collective_rpc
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
            self.require(
                output["text"].strip() == text.strip(),
                f"wrong output: the completion is {output['text']!r}, where transformers has {text!r}",
            )
        return outputs

    def generate(self, requests: Sequence[dict[str, Any]], **options: Any) -> list[Output]:
        """A request with `messages` is a chat. The options are HTTP headers."""
        with ThreadPoolExecutor(len(requests)) as pool:
            return list(pool.map(lambda request: self._complete(request, options), requests))

    def _complete(self, request: dict[str, Any], headers: dict[str, str]) -> Output:
        body = {"model": self.model, "return_tokens_as_token_ids": True, "return_token_ids": True, **request}
        if "messages" in request:
            body.update(logprobs=True, top_logprobs=request["logprobs"])
            answer = json.loads(self.ask("/v1/chat/completions", body, **headers))
            (choice,) = answer["choices"]
            prompt, text = answer["prompt_token_ids"], choice["message"]["content"]
            steps = [
                {each["token"]: each["logprob"] for each in step["top_logprobs"]}
                for step in choice["logprobs"]["content"]
            ]
        else:
            (choice,) = json.loads(self.ask("/v1/completions", body, **headers))["choices"]
            prompt, text, steps = (
                choice["prompt_token_ids"],
                choice["text"],
                choice["logprobs"]["top_logprobs"],
            )
        return Output(
            prompt=prompt,
            tokens=choice["token_ids"],
            logprobs=[
                {name.removeprefix("token_id:"): each for name, each in step.items()} for step in steps
            ],
            greedy=request["temperature"] == 0,
            text=text,
        )

    def metric(self, name: str) -> int:
        lines = self.ask("/metrics").splitlines()
        return sum(int(float(line.split()[-1])) for line in lines if line.startswith(f"{name}_total{{"))

    def on_workers(self, method: str, *args: str) -> None:
        self.ask("/collective_rpc", {"method": method, "args": args})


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
