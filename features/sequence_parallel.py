"""FlashComm: between layers, each rank holds a share of the tokens."""

from __future__ import annotations

import os

from ascend_compat.declare.feature import Feature, additional
from ascend_compat.declare.probes import Has, Lacks
from ascend_compat.declare.trial import Output, Trial

_KEY = Has("vllm_ascend.ascend_config", "enable_flashcomm1")


def run(trial: Trial) -> list[Output]:
    from vllm_ascend.utils import enable_sp

    # The plugin turns FlashComm off, with a warning, for a model or a layout that it does not support.
    trial.require(enable_sp(trial.llm.llm_engine.vllm_config), "the plugin turned FlashComm off")
    return trial.greedy()


FEATURE = Feature(
    flag="FlashComm or sequence parallelism",
    in_use=lambda config: (
        os.environ.get("VLLM_ASCEND_ENABLE_FLASHCOMM1", "0") != "0"
        or additional(config, "enable_flashcomm1", "enable_shared_expert_dp")
        or getattr(config.compilation_config.pass_config, "enable_sp", False)  # vLLM 0.32 removed it
    ),
    code=r"flashcomm(?!2)|sequence_parallel|linear_op",
    model="moe",
    engine={"tensor_parallel_size": 2, "enable_expert_parallel": True},
    where={
        _KEY: {"additional_config": {"enable_flashcomm1": True}},
        Lacks(_KEY.target, _KEY.text): {"VLLM_ASCEND_ENABLE_FLASHCOMM1": "1"},
    },
    pack="split",
    run=run,
    evidence=[r"vllm_ascend\..*moe.*:fused_experts$"],
    rounding="router",
)
