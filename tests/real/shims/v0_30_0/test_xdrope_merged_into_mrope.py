from tests.real.harness import feature_proves

test_dense = feature_proves(
    "xdrope-merged-into-mrope", "dense", plugin="0.27.1rc1", vllm="0.30.0", fails_with="uses_xdrope_dim"
)
