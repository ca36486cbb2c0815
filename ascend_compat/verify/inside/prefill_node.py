"""What the prefill node of a disaggregated service is asked to do. It runs as a peer."""

from __future__ import annotations

from typing import Any

from ascend_compat.declare.trial import Trial
from ascend_compat.verify.inside.transfers import connector, empty_cache, wait_until


def prefill(trial: Trial, prompts: list[str]) -> list[dict[str, Any]]:
    """For each prompt, the `kv_transfer_params` that a proxy would pass on to the decoding node."""
    from vllm import SamplingParams

    settings = [
        SamplingParams(
            temperature=0,
            max_tokens=1,
            ignore_eos=True,
            extra_args={"kv_transfer_params": {"do_remote_decode": True, "do_remote_prefill": False}},
        )
        for _ in prompts
    ]
    return [answer.kv_transfer_params for answer in trial.llm.generate(prompts, settings, use_tqdm=False)]


def frees_blocks(trial: Trial) -> bool:
    """Whether the node frees the blocks that have been read."""
    tracker = connector().connector_worker.kv_send_thread.task_tracker
    wait_until(lambda: not tracker.reqs_to_process, "the decoding node's report of its reads")
    return empty_cache(trial)
