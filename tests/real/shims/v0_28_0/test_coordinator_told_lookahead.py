from tests.real.harness import feature_proves

test_dense = feature_proves(
    "coordinator-told-lookahead",
    "dense",
    plugin="0.25.1rc1",
    vllm="0.28.0",
    fails_with="num_prefill_lookahead",
)
