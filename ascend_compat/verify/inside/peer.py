"""A second engine in a process of its own, for the features in which two nodes work together."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import socket
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any

from ascend_compat.declare.trial import Trial
from ascend_compat.verify.inside.script import Script
from ascend_compat.verify.inside.witness import TRACE

_IS_TRACED = os.environ.get(TRACE) == "1"
_started: list[Trial] = []


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def peer_of(trial: Trial, **more: Any) -> Iterator[Callable[..., Any]]:
    """Start an eager engine with the trial's model and sizes, and `more` arguments.

    Yields `ask(function, *args)`, which calls `function(the peer's trial, *args)` in that process.
    At the end, the peer's device calls join the trace of this one.
    """
    config = trial.llm.llm_engine.vllm_config
    engine = {
        "model": config.model_config.model,
        "dtype": str(config.model_config.dtype).removeprefix("torch."),
        "max_model_len": config.model_config.max_model_len,
        "max_num_seqs": config.scheduler_config.max_num_seqs,
        "max_num_batched_tokens": config.scheduler_config.max_num_batched_tokens,
        "block_size": config.cache_config.block_size,
        "num_gpu_blocks_override": config.cache_config.num_gpu_blocks_override,
        "enforce_eager": True,
        **more,
    }
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        try:
            process.submit(_start, trial.models, engine).result()
            yield lambda function, *args: process.submit(_call, function, *args).result()
            if _IS_TRACED:
                import_module("torch_npu.trace").adopt(process.submit(_take_trace).result())
        finally:
            process.submit(os._exit, 0)  # vLLM's shutdown takes seconds, and after an error can hang


def _start(models: Path, engine: dict[str, Any]) -> None:
    os.environ["TORCHDYNAMO_DISABLE"] = "1"  # or vLLM starts the compiler for a few helpers
    _keep_stores_on_loopback()
    if _IS_TRACED:
        import_module("torch_npu.trace").start()
    _started.append(Script(models, engine))


def _call(function: Callable[..., Any], *args: Any) -> Any:
    return function(_started[0], *args)


def _take_trace() -> Any:
    return import_module("torch_npu.trace").take()


def _keep_stores_on_loopback() -> None:
    """Whatever address a rendezvous names, torch's store listens on every interface unless given a socket."""
    from torch.distributed import TCPStore

    def store(host_name: str, port: int, world_size: int, is_master: bool, **options: Any) -> Any:
        if is_master:
            options["master_listen_fd"] = socket.create_server(("127.0.0.1", port)).detach()
        return TCPStore(host_name, port, world_size, is_master, **options)

    vars(sys.modules["torch.distributed.rendezvous"])["TCPStore"] = store
