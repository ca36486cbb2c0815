from tests.real.harness import feature_proves

test_dense = feature_proves(
    "memory-share-is-optional", "dense", plugin="0.30.0rc2", vllm="0.34.0", fails_with="'int' and 'NoneType'"
)
