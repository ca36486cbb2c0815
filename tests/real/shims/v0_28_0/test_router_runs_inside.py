from tests.real.harness import feature_proves

test_moe = feature_proves(
    "router-runs-inside", "moe", plugin="0.25.1rc1", vllm="0.28.0", fails_with="size of tensor"
)
