from tests.real.harness import replay_proves

test_dense = replay_proves("input-batch-holds-thinking-budgets", "3636a3dc9e", fails_with="thinking_")
