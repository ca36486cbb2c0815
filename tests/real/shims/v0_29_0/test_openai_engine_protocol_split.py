from tests.real.harness import feature_proves

test_dense = feature_proves(
    "openai-engine-protocol-split",
    "dense",
    plugin="0.26.0rc1",
    vllm="0.29.0",
    fails_with="vllm.entrypoints.openai.engine",
)
