from tests.real.harness import feature_proves

test_dense = feature_proves(
    "kv-scales-never-calculated", "dense", plugin="0.25.1rc1", vllm="0.28.0", fails_with="calculate_kv_scales"
)
