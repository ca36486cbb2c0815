"""Starts a user's own server on real cards, and sends it greedy requests, one at a time."""

from __future__ import annotations

import json
from functools import partial
from typing import Any

from ascend_compat.declare.trial import GREEDY, Output
from ascend_compat.verify.inside import rehearse
from ascend_compat.verify.inside.job import main
from ascend_compat.verify.inside.prove import witnessed
from ascend_compat.verify.inside.server import Server

_WORKER = "ascend_compat.verify.inside.cards.worker.Serving"
#: The model's generation config may have another penalty.
_REQUEST = {**GREEDY, "max_tokens": 32, "repetition_penalty": 1.0}


def _answers(server: Server) -> list[Output]:
    """Nothing is sampled: a card's sums vary in their last bits, and that would change some samples."""
    kind = json.loads(server.ask("/collective_rpc", {"method": "kind_of_model"}))["results"][0]
    if kind == "pools":
        return rehearse._pooled(server)
    requests = [{"prompt": text, **_REQUEST} for text in server.prompts]
    if kind == "sees":
        content = [rehearse._image(), {"type": "text", "text": "What is this?"}]
        requests.append({"messages": [{"role": "user", "content": content}], **_REQUEST})
    return server.generate(requests, **{"X-data-parallel-rank": "0"})


def prove(kind: str, engine: dict[str, Any], steps: list[str], options: dict[str, Any]) -> dict[str, Any]:
    """Return the record of the one step."""
    server = Server(None, {**engine, "worker_extension_cls": _WORKER})
    return dict.fromkeys(steps, witnessed(server, partial(_answers, server)))


if __name__ == "__main__":
    main(prove)
