"""Two replicas of a mixture of experts, which step together whichever has the requests."""

from __future__ import annotations

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import GREEDY, Output, Trial


def run(trial: Trial) -> list[Output]:
    requests = [{"prompt": text, **GREEDY} for text in trial.prompts]
    first = trial.generate(requests[1:3], **{"X-data-parallel-rank": "0"})
    return first + trial.generate(requests[:1], **{"X-data-parallel-rank": "1"})


FEATURE = Feature(
    flag="--data-parallel-size",
    in_use=lambda config: config.parallel_config.data_parallel_size > 1,
    model="qwen3-moe",
    engine={"data_parallel_size": 2, "api_server_count": 1, "distributed_executor_backend": "uni"},
    launcher="server",
    pack="replicas",
    run=run,
    rounding="router",
)
