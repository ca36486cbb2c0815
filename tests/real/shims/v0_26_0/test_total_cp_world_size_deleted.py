from tests.real.harness import feature_proves

test_dense = feature_proves(
    "total-cp-world-size-deleted",
    "dense",
    plugin="0.23.0.post1",
    vllm="0.26.0",
    fails_with="get_total_cp_world_size",
)
