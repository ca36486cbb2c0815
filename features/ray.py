"""Two ranks on two nodes of a Ray cluster."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--distributed-executor-backend ray",
    in_use=lambda config: config.parallel_config.use_ray,
    engine={"tensor_parallel_size": 2, "distributed_executor_backend": "ray"},
    launcher="cluster",
    against_native=False,
)
