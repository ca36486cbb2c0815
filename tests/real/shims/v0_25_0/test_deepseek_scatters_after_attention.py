from tests.real.harness import feature_proves

test_flashcomm1 = feature_proves(
    "deepseek-scatters-after-attention",
    "sequence-parallel",
    plugin="0.23.0.post1",
    vllm="0.25.1",
    fails_with="reduce_results",
)
