"""The weights leave the card and come back, and the KV cache is dropped."""

from __future__ import annotations

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.probes import Has
from ascend_compat.declare.trial import Output, Trial


def run(trial: Trial) -> list[Output]:
    trial.llm.sleep(level=1)
    trial.llm.wake_up()
    return trial.greedy()


FEATURE = Feature(
    flag="--enable-sleep-mode",
    in_use=lambda config: config.model_config.enable_sleep_mode,
    code=r"device_allocator",
    engine={"enable_sleep_mode": True},
    # The plugin refuses to wake weights that are stored in its NZ format.
    variables={"VLLM_ASCEND_ENABLE_NZ": "0"},
    where={Has("vllm_ascend.ascend_config", "weight_nz_mode"): {"additional_config": {"weight_nz_mode": 0}}},
    pack="defaults",
    run=run,
    evidence=[
        r"vllm_ascend\.device_allocator\.camem:unmap_and_release",
        r"vllm_ascend\.device_allocator\.camem:create_and_map",
    ],
)
