from tests.real.harness import feature_proves

test_moe = feature_proves(
    "weights-hook-takes-nothing", "moe", plugin="0.30.0rc2", vllm="0.34.0", fails_with="act_dtype"
)
