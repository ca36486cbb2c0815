"""Starts a user's server on its miniature model, and sends the requests that every rehearsal sends."""

from __future__ import annotations

import base64
import io
import json
import multiprocessing
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ascend_compat.declare.trial import GREEDY, Output
from ascend_compat.errors import UnsupportedError
from ascend_compat.verify.inside.job import main
from ascend_compat.verify.inside.prove import witnessed
from ascend_compat.verify.inside.server import Server

_FORK = multiprocessing.get_context("fork")
_REFUSED = _FORK.RawValue("b", 0)  # shared with the server
_PLAIN = {**GREEDY, "repetition_penalty": 1.0}  # the model's generation config may have another


class _Forked(Server):
    """Forks of this process, which has imported torch, take the place of new Pythons."""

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


def _note_refusal(error: UnsupportedError, *args: object) -> None:
    """The server answers a refused request with a message, and drops the exception's class."""
    _REFUSED.value = 1
    super(UnsupportedError, error).__init__(*args)


def _serve(command: list[str]) -> None:
    from vllm.entrypoints.cli.main import main as vllm_main
    from vllm.model_executor.models import registry

    registry._run_in_subprocess = _in_a_fork
    UnsupportedError.__init__ = _note_refusal  # type: ignore[assignment,method-assign]
    sys.argv = command
    vllm_main()


def _in_a_fork(function: Callable[[], object]) -> object:
    """A model that the server imported would reach the workers ahead of the plugin's patches."""
    ours, theirs = _FORK.Pipe()
    _FORK.Process(target=lambda: theirs.send(function())).start()
    theirs.close()
    return ours.recv()


def rehearse(engine: dict[str, Any], together: bool, sees: bool) -> dict[str, Any]:
    """What is batched depends on timing, so requests go `together` only where that cannot tip a token."""
    extension = "ascend_compat.verify.inside.miniature.worker.Rehearsing"
    server = _Forked(None, {**engine, "worker_extension_cls": extension})
    pools = json.loads(server.ask("/collective_rpc", {"method": "pools"}))["results"][0] in (True, "True")

    def generate() -> list[Output]:
        _REFUSED.value = 0  # something may have been refused, and done without, as the server started
        batches, outputs = list(_batches(server, engine, sees)), []
        singly = [[request] for each in batches for request in each]
        for batch in batches if together else singly:
            answers = server.generate(batch)
            outputs += [answer | _seen(request) for answer, request in zip(answers, batch, strict=True)]
        if "speculative_config" in engine and not engine.get("disable_log_stats"):
            server.facts["drafts accepted"] = server.metric("vllm:spec_decode_num_accepted_tokens")
        return outputs

    return witnessed(server, (lambda: _pooled(server)) if pools else generate)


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

    answers = (json.loads(server.ask("/pooling", {"input": text})) for text in server.prompts)
    return [Output(prompt=[], vector=numpy.ravel(each["data"][0]["data"]).tolist()) for each in answers]


if __name__ == "__main__":
    main(rehearse)
