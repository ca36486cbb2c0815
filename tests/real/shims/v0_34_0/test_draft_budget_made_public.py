from tests.real.harness import feature_proves

test_dense = feature_proves(
    "draft-budget-made-public",
    "dense",
    plugin="0.30.0rc2",
    vllm="0.34.0",
    fails_with="_assign_draft_token_budget",
)
