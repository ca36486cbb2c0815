"""A DeepSeek-V3 split between two ranks, in spawned workers."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--tensor-parallel-size",
    in_use=lambda config: config.parallel_config.tensor_parallel_size > 1,
    model="moe",
    engine={"tensor_parallel_size": 2},
    variables={"VLLM_WORKER_MULTIPROC_METHOD": "spawn"},
    evidence=[r"vllm_ascend\..*moe.*:.*forward_impl$", r"vllm_ascend\..*moe.*:fused_experts$"],
    rounding="router",
    against_native=False,
)
