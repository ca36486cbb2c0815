from tests.real.harness import feature_proves

test_moe = feature_proves(
    "routed-scale-has-modes",
    "moe",
    plugin="0.30.0rc2",
    vllm="0.35.0",
    fails_with="apply_routed_scale_to_output",
)
