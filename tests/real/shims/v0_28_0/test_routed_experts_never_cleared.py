from tests.real.harness import feature_proves

test_routed_experts = feature_proves(
    "routed-experts-never-cleared",
    "routed-experts",
    plugin="0.26.0rc1",
    vllm="0.29.0",
    fails_with="clear_buffer",
)
