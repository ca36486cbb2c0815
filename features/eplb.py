"""Experts move between ranks while the engine runs, to even out the load."""

from __future__ import annotations

import time

from ascend_compat.declare.feature import Feature, additional
from ascend_compat.declare.probes import Has, Lacks
from ascend_compat.declare.trial import Output, Trial

_OWN = Has("vllm_ascend.eplb")  # later plugins extend vLLM's balancer instead


def run(trial: Trial) -> list[Output]:
    outputs = trial.greedy() + trial.greedy()
    _wait_for_the_balancer(trial)
    return outputs


def _wait_for_the_balancer(trial: Trial) -> None:
    """vLLM's balancer copies the next layer on a thread, and the trace must not end in the middle of that."""
    counts = None
    while counts != (latest := trial.llm.collective_rpc("count_calls")):
        counts = latest
        time.sleep(1)


FEATURE = Feature(
    flag="--enable-eplb, or eplb_config in --additional-config",
    in_use=lambda config: (
        config.parallel_config.enable_eplb
        or additional(config, "eplb_config.dynamic_eplb", "eplb_config.expert_map_path", "dynamic_eplb")
    ),
    code=r"eplb",
    model="qwen3-moe",
    engine={"tensor_parallel_size": 2, "enable_expert_parallel": True},
    where={
        _OWN: {
            "DYNAMIC_EPLB": "true",
            "additional_config": {
                "eplb_config": {
                    "dynamic_eplb": True,
                    "expert_heat_collection_interval": 4,
                    "algorithm_execution_interval": 2,
                }
            },
        },
        Lacks(_OWN.target): {
            "enable_eplb": True,
            "eplb_config": {"window_size": 4, "step_interval": 8},
        },
    },
    pack="experts",
    run=run,
    evidence=[r"vllm_ascend\..*eplb.*:(update_expert_map_and_weight|.*rearrange|.*commit)"],
    rounding="router",
)
