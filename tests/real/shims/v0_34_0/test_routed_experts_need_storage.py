from tests.real.harness import feature_proves

test_routed_experts = feature_proves(
    "routed-experts-need-storage",
    "routed-experts",
    plugin="0.30.0rc2",
    vllm="0.35.0",
    fails_with="worker output is missing",
)
