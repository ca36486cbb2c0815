from tests.real.harness import feature_proves

test_dense = feature_proves(
    "triton-utils-import-gluon", "dense", plugin="0.26.0rc1", vllm="0.27.1", fails_with="triton.experimental"
)
