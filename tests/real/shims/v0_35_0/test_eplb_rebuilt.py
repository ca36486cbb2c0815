from tests.real.harness import feature_proves

test_dense = feature_proves(
    "eplb-rebuilt", "dense", plugin="0.30.0rc2", vllm="0.35.0", fails_with="EPLB contract"
)
