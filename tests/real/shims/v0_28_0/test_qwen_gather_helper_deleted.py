from tests.real.harness import feature_proves

test_dense = feature_proves(
    "qwen-gather-helper-deleted",
    "dense",
    plugin="0.25.1rc1",
    vllm="0.28.0",
    fails_with="_all_gather_hidden_and_residual",
)
