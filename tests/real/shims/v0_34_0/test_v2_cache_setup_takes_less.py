from tests.real.harness import feature_proves

test_dense = feature_proves(
    "v2-cache-setup-takes-less", "dense", plugin="0.30.0rc2", vllm="0.34.0", fails_with="use_v2_model_runner"
)
