from tests.real.harness import feature_proves

test_dense = feature_proves(
    "kv-tensors-are-strided", "dense", plugin="0.26.0rc1", vllm="0.29.0", fails_with="shared_by"
)
