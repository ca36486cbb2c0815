from tests.real.harness import feature_proves

test_routed_experts = feature_proves(
    "v2-cache-setup-connects-outputs",
    "routed-experts",
    plugin="0.30.0rc2",
    vllm="0.31.0",
    fails_with="(?i)aux",
)
