from tests.real.harness import feature_proves

test_hybrid = feature_proves(
    "delta-gates-read-unstrided", "hybrid", plugin="0.15.0rc1", vllm="0.15.0", fails_with="wrong output"
)
