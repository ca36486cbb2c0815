"""The checks that `vllm serve` makes of several flags together, or of a value beyond its type."""

from __future__ import annotations

import contextlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ascend_compat.command.grammar import Grammar

_NEED_A_BACKEND = {
    "disable_any_whitespace": ("xgrammar", "guidance"),
    "disable_additional_properties": ("guidance",),
}


def mistakes(values: Mapping[str, Any], grammar: Grammar) -> Iterator[str]:
    """Each check holds in every release that has its flags."""
    for name, flag in grammar.flags.items():
        has_one = any(values.get(grammar.settings[other].dest) for other in flag.needs)
        if flag.needs and values.get(flag.dest) and not has_one:
            yield f"{name} needs {' or '.join(flag.needs)}"
    for module in values.get("lora_modules") or ():
        if module and not _is_an_adapter(module):
            yield "--lora-modules takes NAME=PATH, or JSON with a name and a path"
    if (template := values.get("chat_template")) and not _is_a_template(template):
        yield f"--chat-template names no file, and is no template itself: {template}"
    if values.get("sse_keep_alive_interval", 0) < 0:
        yield "--sse-keep-alive-interval cannot be negative"
    if values.get("endpoint_plugin_stop_timeout", 1) <= 0:
        yield "--endpoint-plugin-stop-timeout must be positive"
    if values.get("enable_per_request_metrics") and values.get("disable_log_stats"):
        yield "--enable-per-request-metrics needs the statistics that --disable-log-stats turns off"
    if values.get("grpc_port") is not None and os.environ.get("VLLM_USE_RUST_FRONTEND", "0") == "0":
        yield "--grpc-port needs VLLM_USE_RUST_FRONTEND=1"
    local = values.get("data_parallel_size_local") or 0
    if values.get("data_parallel_multi_port_external_lb") and (
        local < 2 or values.get("data_parallel_size", 1) % local
    ):
        yield "--data-parallel-multi-port-external-lb needs 2 or more local replicas, which divide the total"
    if not isinstance(values.get("reasoning_effort_map", {}), dict):
        yield "--reasoning-effort-map takes a JSON object"
    transfer, structured = (
        values.get(f"{name}_config") or {} for name in ("kv_transfer", "structured_outputs")
    )
    if transfer.get("kv_connector") and not transfer.get("kv_role"):
        yield "--kv-transfer-config needs a kv_role beside its kv_connector"
    for key, backends in _NEED_A_BACKEND.items():
        if structured.get(key) and structured.get("backend") not in backends:
            yield f"{key} of --structured-outputs-config needs the backend {' or '.join(backends)}"


def _is_an_adapter(word: str) -> bool:
    with contextlib.suppress(ValueError):
        return isinstance(module := json.loads(word), dict) and {"name", "path"} <= module.keys()
    return "=" in word and "," not in word


def _is_a_template(word: str) -> bool:
    """vLLM also has templates of its own, such as `template_chatml.jinja`."""
    return bool(re.search(r"[{}\n]|^template_\w+\.jinja$", word)) or os.path.exists(word)
