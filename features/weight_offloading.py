"""Both layers keep their weights in the host's memory, and take turns in one buffer on the card."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--offload-group-size",
    in_use=lambda config: (
        hasattr(config, "offload_config")  # vLLM 0.17 added it
        and config.offload_config.prefetch.offload_group_size
    ),
    code=r"model_executor/offloader",
    engine={"offload_backend": "prefetch", "offload_group_size": 1, "offload_num_in_group": 1},
    pack="host-memory",
    evidence=[r"vllm_ascend\.model_executor\.offloader\.prefetch:"],
)
