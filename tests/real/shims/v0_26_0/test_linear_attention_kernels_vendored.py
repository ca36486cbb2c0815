from tests.real.harness import feature_proves

test_dense = feature_proves(
    "linear-attention-kernels-vendored",
    "dense",
    plugin="0.23.0.post1",
    vllm="0.26.0",
    fails_with="layers.fla",
)
