from tests.real.harness import feature_proves

test_v2_runner = feature_proves(
    "v2-steps-take-more", "v2-runner", plugin="0.30.0rc2", vllm="0.31.0", fails_with="randomize_inputs"
)
