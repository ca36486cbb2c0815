"""The scheduler that sizes chunks by profiling, or the one that appends prefills on a decoding node.

No release of the plugin has both, so a pair runs the one that it has.
"""

from __future__ import annotations

from typing import Any

from ascend_compat.declare.feature import Feature, additional
from ascend_compat.declare.probes import Has
from ascend_compat.declare.trial import GREEDY, Output, Trial

_SWITCHES = ("decoder_append_prefill_enable", "profiling_chunk_config.enabled")
CHUNK = 256


def _with_profiled_chunks(trial: Trial, predictor: Any) -> list[Output]:
    # Fixed times take the place of those measured at the start. By these, a prompt's second chunk is halved.
    lengths = list(range(16, CHUNK + 1, 16))
    predictor.fit(lengths, [length**2 / 1000 + length / 100 for length in lengths])
    predictor.set_target_latency(CHUNK)
    long = {"prompt_token_ids": [7 * place % 199 for place in range(CHUNK + 160)]}
    return trial.generate([{"prompt": long, **GREEDY}]) + trial.greedy()


def _with_appended_prefill(trial: Trial) -> list[Output]:
    request = {"prompt": trial.prompts[-1], **GREEDY, "extra_args": {"require_decoder_cache_hit": 1}}
    # A short prompt, since our connector would try to store a block that a rejected request never got.
    (missed,) = trial.generate([{**request, "prompt": trial.prompts[1]}])
    trial.require(not missed["tokens"], "a request that requires a cached prefix ran without one")
    outputs = trial.greedy() + trial.generate([request])
    trial.require(outputs[-1]["cached"], "a request that requires a cached prefix did not get it")
    return outputs


def run(trial: Trial) -> list[Output]:
    scheduler = trial.llm.llm_engine.engine_core.engine_core.scheduler
    if hasattr(scheduler, "profiling_chunk_manager"):
        return _with_profiled_chunks(trial, scheduler.profiling_chunk_manager.predictor)
    trial.require("AppendPrefill" in type(scheduler).__name__, "the plugin has neither scheduler")
    return _with_appended_prefill(trial)


FEATURE = Feature(
    flag="profiling_chunk_config or decoder_append_prefill_enable in --additional-config",
    in_use=lambda config: additional(config, *_SWITCHES, *(f"scheduler_config.{key}" for key in _SWITCHES)),
    code=r"profiling_chunk|append_prefill",
    model="moe",  # profiling runs 65 prefills, and the Llama's rotary kernel is slow in Triton's interpreter
    engine={"enforce_eager": True},
    where={
        Has("vllm_ascend.core.scheduler_profiling_chunk"): {
            "pipeline_parallel_size": 2,
            "async_scheduling": False,
            "max_num_batched_tokens": CHUNK,
            "additional_config": {
                "profiling_chunk_config": {"enabled": True, "min_chunk": 128, "need_timing": False}
            },
        },
        Has("vllm_ascend.core.decoder_append_prefill_scheduler"): {
            "additional_config": {"scheduler_config": {"decoder_append_prefill_enable": True}},
            "kv_transfer_config": {
                "kv_connector": "BlockStore",
                "kv_connector_module_path": "ascend_compat.verify.inside.connector",
                "kv_role": "kv_consumer",
            },
        },
    },
    run=run,
    rounding="router",
)
