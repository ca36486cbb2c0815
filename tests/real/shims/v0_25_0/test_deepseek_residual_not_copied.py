from tests.real.harness import feature_proves

test_moe = feature_proves(
    "deepseek-residual-not-copied",
    "moe",
    plugin="0.23.0.post1",
    vllm="0.25.1",
    fails_with="aten.clone is missing",
)
