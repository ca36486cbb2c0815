"""Both layers keep their weights in the host's memory, and take turns in one buffer on the card."""

from __future__ import annotations

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Output, Trial


def run(trial: Trial) -> list[Output]:
    from vllm.model_executor.offloader.base import get_offloader

    layers = getattr(get_offloader(), "module_offloaders", ())  # without offloading there is no such list
    trial.require(len(layers) > 1, "the layers were not offloaded")
    return trial.greedy()


FEATURE = Feature(
    flag="--offload-group-size",
    in_use=lambda config: (
        hasattr(config, "offload_config")  # vLLM 0.17 added it
        and config.offload_config.prefetch.offload_group_size
    ),
    code=r"model_executor/offloader",
    engine={"offload_backend": "prefetch", "offload_group_size": 1, "offload_num_in_group": 1},
    pack="host-memory",
    run=run,
)
