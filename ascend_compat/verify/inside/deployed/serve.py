"""Starts the server of a rehearsal or of a deployment, with all that a whole install has.

A node of a disaggregated service runs alone, with the requests of its role. No block reaches another node.
"""

from __future__ import annotations

import importlib
import json
import os
import pkgutil
import socket
import sys
from collections.abc import Callable, Sequence
from typing import Any

from ascend_compat.declare.trial import Output
from ascend_compat.verify.inside import peers, rehearse
from ascend_compat.verify.inside.deployed import shortcuts
from ascend_compat.verify.inside.job import main
from ascend_compat.verify.inside.prove import witnessed

Request = dict[str, Any]
_EXECUTOR = "ascend_compat.verify.inside.deployed.executor.Executor"
_WORKER = "ascend_compat.verify.inside.deployed.worker.Loading"
_MEMORY_OF_A_CARD = 64 << 30
_FEW_TOKENS = 4  # a prefill and three decode steps. Later steps repeat the same calls
#: What a proxy adds to a request before it sends it to a prefill node.
_FOR_A_DECODER = {
    "max_tokens": 1,
    "kv_transfer_params": {"do_remote_decode": True, "do_remote_prefill": False},
}


class Node(rehearse.Rehearsal):
    def __init__(
        self, engine: dict[str, Any], sees: bool, has_tokenizer: bool, briefly: bool = False
    ) -> None:
        """With `briefly` it sends fewer batches and steps, since a step of many ranks is slow."""
        engine = peers.simulated(engine)
        if peers.rank_count(engine) > peers.REAL_RANKS:
            engine = engine | {"distributed_executor_backend": _EXECUTOR}
        connector = json.loads(engine.get("kv_transfer_config", "{}"), object_hook=_with_a_free_port)
        self._role, self._briefly = connector.get("kv_role"), briefly
        if briefly and "triton.runtime.interpreter" in sys.modules:
            shortcuts.make_slow_kernels_opaque()
        if connector:
            engine = engine | {"kv_transfer_config": connector | {"engine_id": "0"}}
            shortcuts.poll_sooner()
            # No decoder fetches a prefill node's blocks, and the engine would step until they expire.
            os.environ["VLLM_MOONCAKE_ABORT_REQUEST_TIMEOUT"] = "0"
        super().__init__(engine, sees, has_tokenizer)

    def start(self, command: list[str]) -> Callable[[], int | None]:
        return super().start([*command, f"--worker-extension-cls={_WORKER}"])

    def send_requests(self) -> list[Output]:
        if not self._briefly:
            return super().send_requests()
        first, repeat, sampled, *chats = rehearse._batches(self, self._engine, self._sees)
        outputs = []
        for batch in (first + sampled, [request for each in (repeat, *chats) for request in each]):
            requests = [request | {"max_tokens": _FEW_TOKENS} for request in batch]
            outputs += self.generate(requests, **{"X-data-parallel-rank": "0"})
        if "speculative_config" in self._engine and not self._engine.get("disable_log_stats"):
            self.facts["drafts accepted"] = self.metric("vllm:spec_decode_num_accepted_tokens")
        return outputs

    def generate(self, requests: Sequence[Request], **options: Any) -> list[Output]:
        return super().generate(list(map(self._in_its_role, requests)), **options)

    def _in_its_role(self, request: Request) -> Request:
        if self._role == "kv_producer":
            return request | _FOR_A_DECODER
        if self._role == "kv_consumer":
            # It starts each request at the prompt's last token, and may drop the weights for longer prompts.
            rest = {key: each for key, each in request.items() if key != "messages"}
            return rest | {"prompt": [len(request.get("prompt", "")) % 256]}
        return request


def _with_a_free_port(settings: dict[str, Any]) -> dict[str, Any]:
    """A `MultiConnector` has the settings of further connectors inside its own."""
    if "kv_connector" not in settings:
        return settings
    with socket.create_server((os.environ["VLLM_HOST_IP"], 0)) as probe:
        return settings | {"kv_port": probe.getsockname()[1]}


def prove(kind: str, engine: dict[str, Any], steps: list[str], options: dict[str, Any]) -> dict[str, Any]:
    """Return the record of the one step."""
    served = importlib.import_module("torch_npu.ops.served")
    for module in pkgutil.iter_modules(served.__path__, f"{served.__name__}."):
        importlib.import_module(module.name)
    # A command sets its number of blocks, so this allocates nothing. The plugin sizes its warm-up by it.
    vars(importlib.import_module("torch_npu.npu_api"))["MEMORY"] = _MEMORY_OF_A_CARD
    node = Node(engine, **options)
    return dict.fromkeys(steps, witnessed(node, node.send_requests))


if __name__ == "__main__":
    main(prove)
