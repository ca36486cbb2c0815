from tests.real.harness import feature_proves

test_dense = feature_proves(
    "v2-steps-take-more", "dense", plugin="0.30.0rc2", vllm="0.34.0", fails_with="randomize_inputs"
)
