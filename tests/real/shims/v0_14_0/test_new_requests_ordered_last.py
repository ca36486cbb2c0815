from tests.real.harness import feature_proves

test_dense = feature_proves(
    "new-requests-ordered-last",
    "dense",
    plugin="0.13.0",
    vllm="0.14.1",
    fails_with="aten.copy_ differs in src.values",
)
