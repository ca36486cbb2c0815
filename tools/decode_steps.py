"""The half of bench_calls.py that runs in a pair's environment: it counts and profiles decode steps."""

from __future__ import annotations

import cProfile
import re
import time
from typing import Any

from ascend_compat.verify.inside.job import main

STEPS = 8
_WAITS = re.compile(r".*\.synchronize|aten\.(item|_local_scalar_dense|is_nonzero|equal|nonzero)")
_THEIRS = re.compile(r"/vllm(_ascend)?/")
_OURS = re.compile(r"/shims/|/ascend_compat/(apply|support|resolve|declare)/")


def _waits(call: dict[str, Any]) -> bool:
    """Return whether the host waits for the card in this call, as it does in a blocking copy."""
    arguments = call["arguments"]
    if call["operator"] == "aten.copy_":
        crosses = arguments["self"].get("on_host") != arguments["src"].get("on_host")
    elif call["operator"] in ("aten.to", "aten._to_copy"):
        crosses = arguments.get("device") == ("npu" if arguments["self"].get("on_host") else "cpu")
    else:
        return bool(_WAITS.fullmatch(call["operator"]))
    return crosses and not arguments.get("non_blocking")


def _share_of_shims(engine: Any) -> float:
    """Return our part of the time in vLLM, the plugin and us. Time in torch and the stand-in is left out."""
    with cProfile.Profile(time.process_time, builtins=False) as profile:
        for _ in range(STEPS):
            engine.step()
    ours = theirs = 0.0
    for entry in profile.getstats():
        assert not isinstance(entry.code, str)
        if _OURS.search(entry.code.co_filename) or entry.code.co_name == "shimmed":
            ours += entry.inlinetime
        elif _THEIRS.search(entry.code.co_filename):
            theirs += entry.inlinetime
    return ours / (ours + theirs)


def measure(arguments: dict[str, Any], batches: list[int]) -> list[dict[str, float]]:
    from torch_npu import trace
    from vllm import LLM, SamplingParams

    most = max(batches)
    sizes = {"max_num_seqs": most, "max_num_batched_tokens": 2 * most, "num_gpu_blocks_override": most + 8}
    graphs = {"cudagraph_capture_sizes": batches}
    engine = LLM(**arguments | sizes, dtype="bfloat16", compilation_config=graphs).llm_engine
    figures = []
    for count in batches:
        for number in range(count):
            wanted = SamplingParams(temperature=0, max_tokens=2 * STEPS + 8, ignore_eos=True)
            engine.add_request(f"{count}-{number}", {"prompt_token_ids": [3, number]}, wanted)
        for _ in range(4):  # the prefill, and the first decode steps
            engine.step()
        share = _share_of_shims(engine)
        trace.start()
        trace.take()
        for _ in range(STEPS):
            engine.step()
        calls = [call for thread in trace.take()["threads"] for call in thread]
        waits = sum(map(_waits, calls))
        figures.append(
            {"device calls": len(calls) / STEPS, "synchronisations": waits / STEPS, "in shims": share}
        )
        while engine.has_unfinished_requests():
            engine.step()
    return figures


if __name__ == "__main__":
    main(measure)
