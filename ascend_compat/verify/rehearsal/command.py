"""A `vllm serve` command: what can be said of it before vLLM reads it, and its settings scaled down."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ascend_compat.command.words import split
from ascend_compat.errors import CompatError

#: The variables that choose code. Others describe a machine, or would make it talk to another.
_VARIABLES = re.compile(
    r"VLLM_ASCEND_\w+|VLLM_USE_(V2_MODEL_RUNNER|BREAKABLE_CUDAGRAPH|MODELSCOPE)|DYNAMIC_EPLB|EXPERT_MAP_RECORD"
    r"|VLLM_(KV_CACHE_LAYOUT|PREFIX_CACHE_RETENTION_INTERVAL|DISABLE_COMPILE_CACHE|ALLOW_LONG_MAX_MODEL_LEN)"
    r"|HCCL_INTRA_(PCIE|ROCE)_ENABLE|ASCEND_COMPAT_(ALLOW|SKIP|STRICT)"
)
#: The variables that say how to reach a hub. Only the download of the model's small files needs them.
HUB = re.compile(r"HF_|HUGGING_FACE_|MODELSCOPE_")
#: Settings about addresses, other nodes, the weights' files or a card's memory.
_LEFT_OUT = re.compile(
    r"host|port|uds|root_path|ssl_.*|api_key|hf_token|served_model_name|grpc|tool_server|otlp_.*|kv_events_.*"
    r"|collect_detailed_traces|headless|nnodes|node_rank|master_.*|api_server_count|data_parallel_(?!size$).*"
    r"|distributed_executor_backend|load_format|model_loader_.*|safetensors_.*|lora_modules|hf_config_path"
    r"|worker_extension_cls"
    r"|(code_)?revision|gpu_memory_utilization|kv_cache_memory_bytes|(max_)?cudagraph_capture_sizes?"
)
_DRAFT_SIZES = re.compile(r"max_model_len|draft_tensor_parallel_size|(code_)?revision")
#: The settings that hold JSON, each with the keys that are left out of it.
_LEFT_OUT_OF = {
    "compilation_config": _LEFT_OUT,
    "speculative_config": _DRAFT_SIZES,
    "kv_transfer_config": re.compile(r"engine_id|kv_ip|kv_port"),
}
_SCALED = ("max_model_len", "max_num_seqs", "max_num_batched_tokens", "num_gpu_blocks_override")
_CONTEXT = ("decode_context_parallel_size", "prefill_context_parallel_size")
PARALLEL = ("tensor_parallel_size", "pipeline_parallel_size", "data_parallel_size")
LENGTH, CHUNK = 1024, 128
_SEQUENCES, _USUAL_BLOCK = 4, 128
_SPLITS_TOKENS = re.compile(r"(?i)(flashcomm1?|enable_(sp|dsa_cp|shared_expert_dp))\W+(true|1)")


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str]
    """What follows `vllm serve`."""
    variables: Mapping[str, str]
    ignored: Sequence[str]
    """The names of the variables before the command that the rehearsal does without."""


def parse(words: Sequence[str], environment: Mapping[str, str]) -> Command:
    """`words` are `NAME=VALUE... vllm serve MODEL FLAGS`. No secret is kept, so none can reach a log."""
    given, arguments = split(words)
    if arguments[0].startswith(("/", ".", "~")) and not os.path.isdir(os.path.expanduser(arguments[0])):
        raise CompatError(f"there is no folder {arguments[0]}. Name the model's folder, or its hub name.")
    variables = choosing_code({**environment, **given})
    return Command(
        arguments, variables, [name for name in given if not (name in variables or HUB.match(name))]
    )


def choosing_code(variables: Mapping[str, str]) -> dict[str, str]:
    """Return the variables that a rehearsal passes on."""
    return {name: value for name, value in variables.items() if _VARIABLES.fullmatch(name)}


def kept(given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings that `scale` neither leaves out nor sets. Those that hold JSON must be parsed."""
    settings = {
        name: each for name, each in given.items() if not (_LEFT_OUT.fullmatch(name) or name in _SCALED)
    }
    for name in settings.keys() & _LEFT_OUT_OF:
        settings[name] = {
            key: each for key, each in given[name].items() if not _LEFT_OUT_OF[name].fullmatch(key)
        }
    return settings


def scale(
    given: Mapping[str, Any],
    *,
    dtype: str,
    longest: int,
    chunks: bool,
    blocks: int = 64,
    sees: bool = False,
    peers: bool = False,
    variables: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """`given` holds the flags' values as typed. The model takes `longest` tokens, in `chunks` or not.

    With `peers`, the number of ranks is kept, since the stand-in may simulate them. Otherwise two are real.
    """
    if "ec_transfer_config" in given:
        raise CompatError(
            "a rehearsal starts one server, and --ec-transfer-config needs its partners. "
            "Leave it out to rehearse the rest."
        )
    parsed = {name: json.loads(each) if name in _LEFT_OUT_OF else each for name, each in given.items()}
    settings = {
        name: given[name] if each == parsed[name] else json.dumps(each) for name, each in kept(parsed).items()
    }
    if not peers or int(given.get("pipeline_parallel_size", 1)) > 1:  # a first stage alone gives no tokens
        for place, name in enumerate(name for name in PARALLEL if int(given.get(name, 1)) > 1):
            settings[name] = 1 if place else 2
        settings = {name: value for name, value in settings.items() if name not in _CONTEXT}
    if int(settings.get("data_parallel_size", 1)) > 1:
        settings["api_server_count"] = 1
    if sees:
        settings["skip_mm_profiling"] = True  # it would encode the largest video
    if int(settings.get("long_prefill_token_threshold", 0)):
        settings["long_prefill_token_threshold"] = CHUNK // 2
    length, sequences = min(longest, LENGTH), _SEQUENCES
    if _SPLITS_TOKENS.search(f"{settings} {variables}"):
        # Each rank needs two rows of the first batch, since the compiler takes a size of one for a constant.
        for_each_rank = 1 if "speculative_config" in settings else 2
        sequences = max(sequences, for_each_rank * int(settings.get("tensor_parallel_size", 1)))
    return settings | {
        "dtype": dtype,
        "max_model_len": length,
        "max_num_seqs": sequences,
        "max_num_batched_tokens": CHUNK if chunks and given.get("enable_chunked_prefill", True) else length,
        "num_gpu_blocks_override": blocks
        * max(1, _USUAL_BLOCK // int(given.get("block_size", _USUAL_BLOCK))),
    }


def changes(given: Mapping[str, Any], settings: Mapping[str, Any]) -> list[str]:
    """What `scale` did, for the user. The values of what was left out may be secrets."""
    lines = [
        f"{flag(name)}: {given.get(name, 'the default')} -> {value}"
        for name, value in settings.items()
        if str(given.get(name)) != str(value)
    ]
    left_out = [flag(name) for name in given if name not in settings]
    return [*lines, f"left out: {', '.join(left_out)}"] if left_out else lines


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
