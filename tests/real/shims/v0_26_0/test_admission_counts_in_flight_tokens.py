from tests.real.harness import feature_proves

test_dense = feature_proves(
    "admission-counts-in-flight-tokens",
    "dense",
    plugin="0.23.0.post1",
    vllm="0.26.0",
    fails_with="max_in_flight_tokens",
)
