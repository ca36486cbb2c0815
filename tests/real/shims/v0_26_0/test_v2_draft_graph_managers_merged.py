from tests.real.harness import feature_proves

test_dense = feature_proves(
    "v2-draft-graph-managers-merged",
    "dense",
    plugin="0.24.0rc1",
    vllm="0.27.1",
    fails_with="AttentionStatePair",
)
