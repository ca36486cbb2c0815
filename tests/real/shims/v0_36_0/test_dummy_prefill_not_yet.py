from tests.real.harness import feature_proves

test_dense = feature_proves(
    "dummy-prefill-not-yet", "dense", plugin="0.35.0rc1", vllm="0.36.0", fails_with="is_prefill"
)
