"""Starts `ascend-compat run -- vllm serve` on loopback, and asks it for its models and a completion."""

from __future__ import annotations

import json
import socket
import subprocess
import sys
import time
import urllib.request
from typing import Any

from ascend_compat.verify.inside.job import main

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def _flags(engine: dict[str, Any]) -> list[str]:
    flags = []
    for name, value in engine.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            flags.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            flags.append(f"--{flag}={json.dumps(value) if isinstance(value, dict) else value}")
    return flags


def _ask(url: str, body: object = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    with _DIRECT.open(urllib.request.Request(url, data, {"Content-Type": "application/json"})) as response:
        return json.load(response)


def serve(engine: dict[str, Any], request: dict[str, Any], shims: bool) -> dict[str, Any]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    model, address = engine.pop("model"), f"http://127.0.0.1:{port}/v1"
    launcher = [sys.executable, "-m", "ascend_compat", "run", "--"] if shims else []
    command = ["vllm", "serve", model, *_flags({**engine, "host": "127.0.0.1", "port": port})]
    server = subprocess.Popen([*launcher, *command], stdin=subprocess.DEVNULL)
    while server.poll() is None:
        try:
            models = _ask(f"{address}/models")
        except urllib.error.HTTPError:
            raise
        except OSError:  # not listening yet
            time.sleep(0.25)
        else:
            return {
                "models": models,
                "completion": _ask(f"{address}/completions", {"model": model, **request}),
            }
    raise RuntimeError(f"the server exited with status {server.returncode} before it answered")


if __name__ == "__main__":
    main(serve)
