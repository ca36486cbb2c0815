"""Starts a user's server on its miniature model, and sends the requests that every rehearsal sends."""

from __future__ import annotations

import base64
import io
import json
import multiprocessing
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ascend_compat.declare.trial import GREEDY, Output
from ascend_compat.errors import UnsupportedError
from ascend_compat.verify.inside.server import Server

_FORK = multiprocessing.get_context("fork")
_REFUSED = _FORK.RawValue("b", 0)  # shared with the server
_AWAITED = _FORK.RawValue("i", 0)  # how many requests of a batch have not yet reached the engine
_PLAIN = {**GREEDY, "repetition_penalty": 1.0}  # the model's generation config may have another


class Rehearsal(Server):
    """Forks of this process, which has imported torch, take the place of new Pythons."""

    def __init__(self, engine: dict[str, Any], sees: bool, has_tokenizer: bool = True) -> None:
        self._engine, self._sees = engine, sees
        extension = "ascend_compat.verify.inside.miniature.worker.Rehearsing"
        tiny_models = None if has_tokenizer else Path()  # our tokens are bytes, so their prompts suit it
        super().__init__(tiny_models, {**engine, "worker_extension_cls": extension})

    def start(self, command: list[str]) -> Callable[[], int | None]:
        server = _FORK.Process(target=_serve, args=(command,))
        server.start()
        return lambda: server.exitcode

    def ask(self, path: str, body: object = None, **headers: str) -> str:
        try:
            return super().ask(path, body, **headers)
        except RuntimeError as error:
            if _REFUSED.value:
                raise UnsupportedError(str(error)) from None
            raise

    def generate(self, requests: Sequence[dict[str, Any]], **options: Any) -> list[Output]:
        """Send the requests in order. The engine waits for the last, so they always form the same batch."""
        _AWAITED.value = len(requests)
        pool, answers = ThreadPoolExecutor(len(requests)), []
        for request in requests:
            answers.append(answer := pool.submit(self.complete, request, options))
            while _AWAITED.value > len(requests) - len(answers):
                if answer.done():
                    answer.result()  # it has failed before it reached the engine
                time.sleep(0.005)
        outputs = [output for answer in answers for output in answer.result()]
        self.wait_until_idle()
        return outputs

    def send_requests(self) -> list[Output]:
        """Send what every rehearsal sends."""
        _REFUSED.value = 0  # something may have been refused, and done without, as the server started
        if json.loads(self.ask("/collective_rpc", {"method": "pools"}))["results"][0] in (True, "True"):
            return _pooled(self)
        outputs = []
        for batch in _batches(self, self._engine, self._sees):
            answers = self.generate(batch, **{"X-data-parallel-rank": "0"})  # or load would choose a replica
            outputs += [answer | _seen(request) for answer, request in zip(answers, batch, strict=True)]
        if "speculative_config" in self._engine and not self._engine.get("disable_log_stats"):
            self.facts["drafts accepted"] = self.metric("vllm:spec_decode_num_accepted_tokens")
        return outputs


def _note_refusal(error: UnsupportedError, *args: object) -> None:
    """The server answers a refused request with a message, and drops the exception's class."""
    _REFUSED.value = 1
    super(UnsupportedError, error).__init__(*args)


def _serve(command: list[str]) -> None:
    from vllm.entrypoints.cli.main import main as vllm_main
    from vllm.model_executor.models import registry

    registry._run_in_subprocess = _in_a_fork
    UnsupportedError.__init__ = _note_refusal  # type: ignore[assignment,method-assign]
    _wait_for_whole_batches()
    sys.argv = command
    vllm_main()


def _in_a_fork(function: Callable[[], object]) -> object:
    """A model that the server imported would reach the workers ahead of the plugin's patches."""
    ours, theirs = _FORK.Pipe()
    _FORK.Process(target=lambda: theirs.send(function())).start()
    theirs.close()
    return ours.recv()


def _wait_for_whole_batches() -> None:
    """Make the engine take no step between the first request of a batch and the last."""
    from vllm.v1.engine.core import EngineCoreProc

    handle = EngineCoreProc._handle_client_request

    def handle_batch(core: Any, kind: Any, request: object) -> None:
        handle(core, kind, request)
        if kind.name == "ADD" and _AWAITED.value:
            _AWAITED.value -= 1
            while _AWAITED.value:
                core._handle_client_request(*core.input_queue.get())

    EngineCoreProc._handle_client_request = handle_batch


def _seen(request: dict[str, Any]) -> Output:
    return Output(image=[]) if "image_url" in json.dumps(request) else Output()


def _batches(server: Server, engine: dict[str, Any], sees: bool) -> Iterator[list[dict[str, Any]]]:
    *first, repeat = ({"prompt": text, **_PLAIN} for text in server.prompts)
    yield first
    yield [repeat]
    yield [{**first[1], "temperature": 0.8, "top_p": 0.9, "top_k": 20, "seed": 1}]
    folder = Path(server.model)
    templates = [*folder.glob("chat_template.*"), *filter(None, [engine.get("chat_template")])]
    if templates or any(b'"chat_template"' in file.read_bytes() for file in folder.glob("tokenizer_c*.json")):
        question = {"type": "text", "text": "What is this?"}
        yield [{"messages": [{"role": "user", "content": [question]}], **_PLAIN}]
        no_images = json.loads(engine.get("limit_mm_per_prompt", "{}")).get("image") == 0
        if sees and not (no_images or engine.get("language_model_only")):
            yield [{"messages": [{"role": "user", "content": [_image(), question]}], **_PLAIN}]


def _image() -> dict[str, Any]:
    import numpy
    from PIL import Image

    png = io.BytesIO()
    Image.fromarray(numpy.random.RandomState(0).randint(0, 256, (128, 96, 3), "uint8")).save(png, "PNG")
    url = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


def _pooled(server: Server) -> list[Output]:
    import numpy

    answers = []
    for text in server.prompts:
        request = {"input": text, "truncate_prompt_tokens": -1}  # to the model's length, which may be short
        answers.append(json.loads(server.ask("/pooling", request, **server.next_request_id())))
        server.wait_until_idle()
    return [Output(prompt=[], vector=numpy.ravel(each["data"][0]["data"]).tolist()) for each in answers]
