from tests.real.harness import feature_proves

test_weights_arrive_over_hccl = feature_proves(
    "weight-transfer-owns-update",
    "weight-transfer",
    plugin="0.23.0.post1",
    vllm="0.25.1",
    fails_with="missing 1 required positional argument",
)
